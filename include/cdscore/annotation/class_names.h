#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "cdscore/core/cell.h"
#include "cdscore/core/class_set.h"
#include "cdscore/core/marker.h"
#include "cdscore/io/options.h"

namespace cdscore {

// A user's own names for classes: each to that of a class, or to "unknown" or "diverse".
using ClassMap = std::map<std::string, std::string>;

class Options;
void DeclareMarkerDefinitions(Options& options, MarkerDefinitions& definitions);
void DeclareClassMap(Options& options, ClassMap& classes);

// Looks in `aliases`, in `classes`, and then among the names that other tools and public data sets
// use. A cell with no name is of unknown class.
std::optional<CellClass> ClassNamed(std::string_view name, const ClassMap& aliases = {},
                                    const ClassSet& classes = {});

// Throws unless each alias stands for one of the classes.
void RequireKnownTargets(const ClassMap& aliases, const ClassSet& classes);

// What a name such as "Tumor: Positive" says for Cell::positive.
int8_t PositiveNamed(std::string_view name);

}  // namespace cdscore
