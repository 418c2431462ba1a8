#include "cdscore/result/slide_result.h"

namespace cdscore {

double TissueFigures::ArtefactMm2() const {
  double sum = 0;
  for (const auto& [artefact, area] : artefact_areas_mm2) sum += area;
  return sum;
}

Measure SlideSummary::ScoredMeasure() const {
  return Kind() == ResultKind::kArea ? Measure::PositiveArea()
                                     : Measure::CellDensity(OfCells().classes);
}

}  // namespace cdscore
