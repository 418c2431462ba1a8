#include "cdscore/spatial/roles.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/text.h"
#include "cdscore/spatial/region_totals.h"

namespace cdscore {
namespace {

constexpr const char* kUnnamed = "unnamed";

// Empty if it is not known.
std::string RoleOfWord(const std::string& name, const RoleMap& own) {
  static const std::map<std::string, std::set<std::string>> kNames = {
      {"tumor", {"tumor", "tumour", "neoplastic", "carcinoma", "cancer", "malignant"}},
      {"host", {"stroma", "normal", "tissue", "host", "benign", "normaltissue", "healthy"}},
      {"exclude",
       {"exclude", "excluded", "exclusion", "necrosis", "necrotic", "artefact", "artefacts",
        "artifact", "artifacts", "irrelevant", "fold", "folds", "ink", "pen", "pigment", "blur",
        "crush", "glass", "background"}}};
  const std::string key = NameKeyWithoutNumber(name);
  for (const std::string& spelling : {NameKey(name), key}) {
    for (const auto& [own_name, role] : own) {
      if (NameKey(own_name) == spelling) return role;
    }
  }
  if (key.starts_with("ignore")) return "exclude";
  for (const auto& [role, names] : kNames) {
    if (names.contains(key)) return role;
  }
  return "";
}

// A derived class such as "Tumor: Invasive" has the role that its parts agree on, and what one of
// them excludes is excluded.
std::string RoleOf(const std::string& name, const RoleMap& own) {
  if (std::string role = RoleOfWord(name, own); !role.empty()) return role;
  std::set<std::string> roles;
  for (const std::string& part : Split(name, ':')) roles.insert(RoleOfWord(part, own));
  roles.erase("");
  if (roles.contains("exclude")) return "exclude";
  return roles.size() == 1 ? *roles.begin() : "";
}

// People draw necrosis in the tumor's layer, and say so in its text.
std::string NameOf(const Region& region, const RoleMap& own) {
  const std::string role = RoleOf(region.text, own);
  if (!role.empty() && role != RoleOf(region.name, own)) return region.text;
  return region.name.empty() ? kUnnamed : region.name;
}

// Those of further margins end in their width.
bool IsStandardRegion(const std::string& name) {
  const std::string lower = Lower(name);
  return lower == "tissue" || std::ranges::any_of(kTumorRegions, [&](const auto& region) {
           return lower == region.first ||
                  (lower.starts_with(Format("{}_", region.first)) && lower.ends_with("um"));
         });
}

struct Group {
  std::string name;  // as first typed
  std::string role;
  std::vector<Shape> shapes;
};

std::vector<Group> GroupByName(const Regions& regions, const RoleMap& roles) {
  std::vector<Group> groups;
  std::map<std::string, size_t> index_of;
  for (const Region& region : regions) {
    const std::string name = NameOf(region, roles);
    const auto [entry, is_new] = index_of.emplace(Lower(name), groups.size());
    if (is_new) groups.push_back({name, RoleOf(name, roles)});
    groups[entry->second].shapes.push_back(region.shape);
  }
  return groups;
}

// Host tissue that is drawn within a tumor is a hole in it. An outline of the tissue as a whole is
// not.
void CutHostFromTumors(std::vector<Group>& groups) {
  std::vector<std::pair<Box, Shape>> hosts;
  for (const Group& group : groups) {
    if (group.role != "host" || NameKeyWithoutNumber(group.name) == "tissue") continue;
    for (const Polygon& polygon : group.shapes | std::views::join)
      hosts.emplace_back(Bounds(polygon.outline), Shape(1, polygon));
  }
  for (Group& group : groups) {
    if (group.role != "tumor") continue;
    for (Shape& tumor : group.shapes) {
      const Box bounds = Bounds(tumor);
      const double area = Area(tumor);
      std::vector<Shape> holes;
      for (const auto& [box, host] : hosts) {
        if (!box.Overlaps(bounds) || Area(host) > 0.99 * area) continue;
        if (Area(Intersection(host, tumor)) > Area(host) / 2) holes.push_back(host);
      }
      if (!holes.empty()) tumor = Difference(tumor, Union(holes));
    }
  }
}

}  // namespace

Shape Outlines::Drawn() const {
  std::vector<Shape> shapes = {tumor};
  for (const Region& region : named) shapes.push_back(region.shape);
  return Union(shapes);
}

Outlines AssignRoles(const Regions& regions, const RoleMap& roles, const fs::path& file) {
  std::vector<Group> groups = GroupByName(regions, roles);
  CutHostFromTumors(groups);
  const auto tumor_names = std::ranges::count(groups, "tumor", &Group::role);
  std::map<std::string, std::vector<Shape>> by_role;
  std::vector<std::string> unknown;
  Outlines outlines;
  for (const Group& group : groups) {
    const Shape& shape = by_role[group.role].emplace_back(Union(group.shapes));
    if (group.role.empty()) unknown.push_back(Quoted(group.name));
    if (group.role == "exclude" || (group.role == "tumor" && tumor_names == 1)) continue;
    const bool taken = IsStandardRegion(group.name);
    outlines.named.push_back({group.name + (taken ? "_drawn" : ""), shape});
  }
  if (tumor_names > 0 && !unknown.empty()) {
    throw Error(file, Format("has regions with no known role: {}; give each one with --role "
                             "NAME=tumor|host|exclude|measure",
                             Join(unknown)));
  }
  outlines.tumor = Union(by_role["tumor"]);
  outlines.excluded = Union(by_role["exclude"]);
  return outlines;
}

bool DecidesTheTumor(const std::string& name, const RoleMap& roles) {
  const std::string role = RoleOf(name, roles);
  return role == "tumor" || role == "exclude";
}

}  // namespace cdscore
