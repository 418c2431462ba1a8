#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cdscore/core/cell.h"

namespace cdscore {

// A user's own names for classes: name to "immune", "tumor", "other", "unknown" or "diverse".
using ClassMap = std::map<std::string, std::string>;

class Options;
void DeclareClassMap(Options& options, ClassMap& classes);

// Looks in `own` and then among the names that other tools and public data sets use. A cell with
// no name is of unknown class.
std::optional<CellClass> ClassNamed(std::string_view name, const ClassMap& own = {});

}  // namespace cdscore
