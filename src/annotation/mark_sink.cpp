#include "cdscore/annotation/mark_sink.h"

#include <cmath>

namespace cdscore {

void MarkSink::AddStroke(const std::string& name, const Ring& stroke) {
  constexpr double kWidestGapShare = 0.1;
  double length = 0;
  for (size_t i = 1; i < stroke.size(); ++i)
    length += std::sqrt(SquaredDistance(stroke[i - 1], stroke[i]));
  if (length == 0) return;
  const double gap = std::sqrt(SquaredDistance(stroke.front(), stroke.back()));
  if (gap <= kWidestGapShare * length) {
    AddShape({name, Shape(1, {stroke})});
  } else {
    Skip({name, "an open line", /*may_be_outline=*/stroke.size() > 2});
  }
}

}  // namespace cdscore
