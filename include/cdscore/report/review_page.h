#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/curve_file.h"

namespace cdscore {

// Shows curves under their codes and nothing else, and saves the reader's choice for each as a
// table with the columns code and decision.
Page ReviewPage(const std::vector<std::pair<std::string, StoredCurve>>& coded_curves,
                const std::vector<std::string>& choices);

}  // namespace cdscore
