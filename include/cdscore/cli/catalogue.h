#pragma once

#include <memory>
#include <span>

#include "cdscore/commands/command.h"

namespace cdscore {

struct CatalogueEntry {
  const char* name;     // such as "detect" or "cohort run"
  const char* section;  // empty for a command that the help leaves out
  const char* summary;
  const char* example;
  std::unique_ptr<Command> (*make)();  // null for a name that only groups others
};

// In the order of the help.
std::span<const CatalogueEntry> Catalogue();

}  // namespace cdscore
