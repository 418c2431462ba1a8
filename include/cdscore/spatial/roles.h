#pragma once

#include <map>
#include <string>

#include "cdscore/core/error.h"
#include "cdscore/core/region.h"

namespace cdscore {

// A user's own roles: a region's name to "tumor", "host", "exclude", or "measure" for one that only
// gets a row.
using RoleMap = std::map<std::string, std::string>;

// Outlines sorted by what they mean.
struct Outlines {
  Shape tumor;
  Shape excluded;
  // One for each name that gets a row of its own, merged whatever its letter case.
  Regions named;

  // All that is not drawn only to be excluded.
  Shape Drawn() const;
};

// Beside a tumor, a name with no known role is an error, because it may be something to exclude.
// `file` names the source in errors.
Outlines AssignRoles(const Regions& regions, const RoleMap& roles, const fs::path& file);

// Whether a region of that name would add to the tumor, or be left out of it.
bool DecidesTheTumor(const std::string& name, const RoleMap& roles);

}  // namespace cdscore
