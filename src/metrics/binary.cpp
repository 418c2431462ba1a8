#include "cdscore/metrics/binary.h"

#include <algorithm>

namespace cdscore {

Figure BinaryTable::Specificity() const {
  return Ratio(static_cast<double>(tn), static_cast<double>(tn + fp));
}

Figure BinaryTable::BalancedAccuracy() const {
  const Figure recall = Recall();
  const Figure specificity = Specificity();
  return recall && specificity ? Figure((*recall + *specificity) / 2) : std::nullopt;
}

BinaryTable& BinaryTable::operator+=(const BinaryTable& other) {
  Hits::operator+=(other);
  tn += other.tn;
  return *this;
}

std::vector<Point> RocCurve(std::vector<ScoredCase> cases) {
  std::ranges::sort(cases, std::greater(), &ScoredCase::score);
  std::vector<Point> curve(1);
  Point passed;
  for (size_t i = 0; i < cases.size(); ++i) {
    ++(cases[i].truth ? passed.y : passed.x);
    if (i + 1 == cases.size() || cases[i + 1].score != cases[i].score) curve.push_back(passed);
  }
  if (passed.x == 0 || passed.y == 0) return {};
  for (Point& point : curve) point = {point.x / passed.x, point.y / passed.y};
  return curve;
}

Figure AreaUnderRoc(std::vector<ScoredCase> cases) {
  const std::vector<Point> curve = RocCurve(std::move(cases));
  if (curve.empty()) return std::nullopt;
  double area = 0;
  for (size_t i = 1; i < curve.size(); ++i)
    area += (curve[i].x - curve[i - 1].x) * (curve[i].y + curve[i - 1].y) / 2;
  return area;
}

}  // namespace cdscore
