#pragma once

#include "cdscore/dataset/dataset.h"

namespace cdscore {

// The CD3 regions of Wilm et al. (2023), Zenodo record 7500843.

// Finds <name>.tif beside <name>_consensus.csv or <name>.csv at any depth, and gives each the
// paper's split. Whatever stays unpaired is an error.
std::vector<DatasetEntry> ReadZenodoFolder(const fs::path& folder);

// The CD3+ count that the paper's Table A.1 gives an image.
std::optional<int> PublishedImmuneCount(const std::string& name);

// The paper's Table 1, for its model trained on all 22 training images.
std::optional<PerClass<double>> PublishedAp(const std::string& indication);

}  // namespace cdscore
