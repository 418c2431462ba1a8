#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// What a cohort's page shows of one slide.
struct CohortSlide {
  std::string name;
  std::string marker;
  std::string batch;
  fs::path folder;
  SlideState state;
  Curve curve;
};

struct CohortOverview {
  std::vector<CohortSlide> slides;
  Measure measure;
  Table patients;
  std::string reference;  // what the percentiles are taken in, in words
  std::vector<std::string> warnings;
  std::vector<std::string> score_markers;
};

// Its size does not grow with the cohort, but for a dot a slide.
Page CohortReport(const CohortOverview& cohort);

}  // namespace cdscore
