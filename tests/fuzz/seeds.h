#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace cdscore {

// Small, sound files of each kind.

std::vector<std::string> ConfigSeeds();
std::vector<std::string> GeoJsonSeeds();
std::vector<std::string> ImageSeeds();
std::vector<std::string> NdpiSeeds();
std::vector<std::string> ScorerSeeds();
std::vector<std::string> TableSeeds();
std::vector<std::string> TiffSeeds();
std::vector<std::string> XmlSeeds();

inline const cv::Size kSeedNdpiSize{64, 48};
inline const cv::Size kSeedNdpiStrip{32, 8};

// A model file's header, and its data.
const std::pair<std::string, std::string>& SeedModel();
// A node scorer with these trees.
std::string ScorerAround(const std::string& trees);

}  // namespace cdscore
