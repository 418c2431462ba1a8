#include "cdscore/metrics/agreement.h"

#include <algorithm>
#include <tuple>

namespace cdscore {
namespace {

// Equally good pairings exist, and which one wins depends on the order of the input. So marks and
// raters are put in an order that depends only on their content.
auto Key(const Cell& cell) {
  return std::tuple(cell.centre.y, cell.centre.x, cell.type, cell.width, cell.height);
}
void SortMarks(Cells& cells) { std::ranges::sort(cells, {}, Key); }
bool ComesFirst(const Cells& a, const Cells& b) {
  return a.size() != b.size() ? a.size() > b.size()
                              : std::ranges::lexicographical_compare(a, b, {}, Key, Key);
}

Figure Kappa(Figure observed, Figure chance) {
  return observed && chance ? Ratio(*observed - *chance, 1 - *chance) : std::nullopt;
}

struct Cluster {
  Point sum;
  int marks = 0;
  Point size_sum;
  int sized = 0;
  PerClass<int> votes{};

  Point Centre() const { return sum * (1.0 / marks); }

  void Add(const Cell& cell) {
    sum = sum + cell.centre;
    ++marks;
    size_sum = size_sum + Point{cell.width, cell.height};
    sized += cell.width > 0 ? 1 : 0;
    if (IsClassified(cell.type)) ++votes[Index(cell.type)];
  }

  Cell ToCell() const {
    const auto* const most = std::ranges::max_element(votes);
    auto type = static_cast<CellClass>(most - votes.begin());
    if (std::ranges::count(votes, *most) > 1) type = CellClass::kDiverse;
    if (*most == 0) type = CellClass::kUnknown;
    const Point size = size_sum * (1.0 / std::max(sized, 1));
    return {Centre(), static_cast<float>(size.x), static_cast<float>(size.y), NAN, type};
  }
};

}  // namespace

Confusion RaterTable(Cells a, Cells b, MatchingProtocol protocol) {
  for (Cells* cells : {&a, &b}) {
    for (Cell& cell : *cells) cell.type = IsClassified(cell.type) ? cell.type : CellClass::kUnknown;
    SortMarks(*cells);
  }
  const bool swapped = ComesFirst(b, a);
  if (swapped) std::swap(a, b);
  Confusion table = Confuse(a, b, Match(Centres(a), Centres(b), protocol));
  for (int i = 0; swapped && i <= Confusion::kNone; ++i) {
    for (int j = 0; j < i; ++j) std::swap(table.counts[i][j], table.counts[j][i]);
  }
  return table;
}

Kappas KappasOf(const Confusion& table) {
  constexpr int kMissed = Confusion::kNone;
  const auto at = [&](int row, int column) {
    return static_cast<double>(table.counts[row][column]);
  };
  double same = 0;
  double both = 0;
  double only_a = 0;
  double only_b = 0;
  double chance_in_both = 0;
  double chance_in_all = 0;
  for (int i = 0; i < kMaxClasses; ++i) {
    double row = 0;
    double column = 0;
    for (int j = 0; j < kMaxClasses; ++j) {
      row += at(i, j);
      column += at(j, i);
    }
    same += at(i, i);
    both += row;
    only_a += at(i, kMissed);
    only_b += at(kMissed, i);
    chance_in_both += row * column;
    chance_in_all += (row + at(i, kMissed)) * (column + at(kMissed, i));
  }
  const double all = both + only_a + only_b;
  return {Kappa(Ratio(same, all), Ratio(chance_in_all + only_a * only_b, all * all)),
          Kappa(Ratio(same, both), Ratio(chance_in_both, both * both)),
          Kappa(Ratio(same, both), Ratio(chance_in_all, (both + only_a) * (both + only_b)))};
}

std::string LandisKochWord(double kappa) {
  if (kappa < 0) return "poor";
  for (const auto& [limit, word] :
       {std::pair(0.2, "slight"), {0.4, "fair"}, {0.6, "moderate"}, {0.8, "substantial"}}) {
    if (kappa <= limit + 1e-12) return word;
  }
  return "almost perfect";
}

Cells Consensus(std::vector<Cells> raters, MatchingProtocol protocol) {
  std::ranges::for_each(raters, SortMarks);
  std::ranges::sort(raters, ComesFirst);
  std::vector<Cluster> clusters;
  for (const Cells& marks : raters) {
    std::vector<Point> centres(clusters.size());
    std::ranges::transform(clusters, centres.begin(), &Cluster::Centre);
    const std::vector<int> partners = Match(std::move(centres), Centres(marks), protocol);
    for (size_t i = 0; i < marks.size(); ++i) {
      (partners[i] == Matcher::kUnpaired ? clusters.emplace_back() : clusters[partners[i]])
          .Add(marks[i]);
    }
  }
  Cells consensus(clusters.size());
  std::ranges::transform(clusters, consensus.begin(), &Cluster::ToCell);
  SortMarks(consensus);
  return consensus;
}

}  // namespace cdscore
