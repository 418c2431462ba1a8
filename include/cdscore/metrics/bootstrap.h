#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cdscore/metrics/statistics.h"

namespace cdscore {

struct Interval {
  double low = 0;
  double high = 0;
};

struct NamedFigure {
  std::string name;  // as users see it, such as "detection.f1"
  Figure value;
  std::optional<Interval> interval;
};

using NamedFigures = std::vector<NamedFigure>;

// Nothing if no figure has the name.
Figure ValueOf(const NamedFigures& figures, std::string_view name);

// All but the kappa, each named after `prefix`.
void AddAgreement(NamedFigures& figures, const std::string& prefix,
                  const CountAgreement& agreement);

inline constexpr int kBootstrapDraws = 2000;

// Gives the same names in the same order for any choice of groups. Safe from any thread.
using FiguresOfGroups = std::function<NamedFigures(std::span<const int> groups)>;

// The figures of all groups, each with the central 95% over draws of whole groups, from a fixed
// seed. Fewer than two groups give no intervals.
NamedFigures WithIntervals(size_t groups, const FiguresOfGroups& figures);

// The same for items that each belong to a named group.
template <typename Item, typename Figures>
NamedFigures WithIntervals(const std::vector<Item>& items, std::string Item::* group,
                           Figures figures) {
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
