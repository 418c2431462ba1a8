#pragma once

#include "cdscore/report/page.h"
#include "cdscore/spatial/curve.h"

namespace cdscore {

// What the cohort's page shows of one slide.
struct CohortSlide {
  std::string name;
  std::string marker;
  std::string batch;
  fs::path folder;
  std::string problem;  // why it is not done; empty if it is
  Json summary;
  Json scores;
  Curve curve;
};

// Its size does not grow with the cohort, but for a dot a slide.
Page CohortReport(const std::vector<CohortSlide>& slides, const Json& record, const Table& patients,
                  const Measure& measure);

}  // namespace cdscore
