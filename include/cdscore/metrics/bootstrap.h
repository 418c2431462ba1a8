#pragma once

#include <functional>
#include <span>

#include "cdscore/io/json.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {

// By JSON pointer.
using NamedFigures = std::vector<std::pair<std::string, Figure>>;

Json ToJson(const NamedFigures& figures);
std::vector<std::string> NamesOf(const NamedFigures& figures);
// All but the kappa, under `prefix`.
void AddAgreement(NamedFigures& figures, const std::string& prefix,
                  const CountAgreement& agreement);

inline constexpr int kBootstrapDraws = 2000;

// Gives the same names in the same order for any choice of groups. Safe from any thread.
using FiguresOfGroups = std::function<NamedFigures(std::span<const int> groups)>;

// For each figure [low, high]: the central 95% over draws of whole groups, with a fixed seed. Null
// for fewer than two groups.
Json Bootstrap(size_t groups, const FiguresOfGroups& figures);

// The figures of all groups, with their "intervals".
Json WithIntervals(size_t groups, const FiguresOfGroups& figures);

// The same for items that each belong to a named group.
template <typename Item, typename Figures>
Json WithIntervals(const std::vector<Item>& items, std::string Item::* group, Figures figures) {
  std::map<std::string, std::vector<const Item*>> by_name;
  for (const Item& item : items) by_name[item.*group].push_back(&item);
  std::vector<std::vector<const Item*>> groups;
  for (auto& [name, members] : by_name) groups.push_back(std::move(members));
  return WithIntervals(groups.size(), [&](std::span<const int> drawn) {
    std::vector<const Item*> chosen;
    for (const int i : drawn) chosen.insert(chosen.end(), groups[i].begin(), groups[i].end());
    return figures(chosen);
  });
}

}  // namespace cdscore
