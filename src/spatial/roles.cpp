#include "cdscore/spatial/roles.h"

#include <algorithm>
#include <set>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

constexpr const char* kUnnamed = "unnamed";

// Empty if it is not known.
std::string RoleOf(const std::string& name, const RoleMap& own) {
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

struct Group {
  std::string name;  // as first typed
  std::string role;
  std::vector<Shape> shapes;
};

std::vector<Group> GroupByName(const Regions& regions, const RoleMap& roles) {
  std::vector<Group> groups;
  std::map<std::string, size_t> index_of;
  for (const Region& region : regions) {
    const std::string name = region.name.empty() ? kUnnamed : region.name;
    const auto [entry, is_new] = index_of.emplace(Lower(name), groups.size());
    if (is_new) groups.push_back({name, RoleOf(name, roles)});
    groups[entry->second].shapes.push_back(region.shape);
  }
  return groups;
}

}  // namespace

Shape Outlines::Drawn() const {
  std::vector<Shape> shapes = {tumor};
  for (const Region& region : named) shapes.push_back(region.shape);
  return Union(shapes);
}

Outlines AssignRoles(const Regions& regions, const RoleMap& roles, const fs::path& file) {
  const std::vector<Group> groups = GroupByName(regions, roles);
  const auto tumor_names = std::ranges::count(groups, "tumor", &Group::role);
  std::map<std::string, std::vector<Shape>> by_role;
  std::vector<std::string> unknown;
  Outlines outlines;
  for (const Group& group : groups) {
    const Shape& shape = by_role[group.role].emplace_back(Union(group.shapes));
    if (group.role.empty()) unknown.push_back(Quoted(group.name));
    if (group.role == "exclude" || (group.role == "tumor" && tumor_names == 1)) continue;
    const bool taken =
        std::set<std::string>{"tissue", "tumor", "margin", "core"}.contains(Lower(group.name));
    outlines.named.push_back({group.name + (taken ? "_drawn" : ""), shape});
  }
  if (tumor_names > 0 && !unknown.empty()) {
    throw Error(
        file,
        Format(
            "has regions with no known role: {}; give each one with --role NAME=tumor|host|exclude",
            Join(unknown)));
  }
  outlines.tumor = Union(by_role["tumor"]);
  outlines.excluded = Union(by_role["exclude"]);
  return outlines;
}

}  // namespace cdscore
