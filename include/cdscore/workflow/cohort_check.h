#pragma once

#include "cdscore/workflow/cohort.h"

namespace cdscore {

struct CohortCheck {
  std::vector<size_t> ready;  // unfinished rows with no known problem
  std::vector<std::pair<size_t, std::string>> faulty;
  double tissue_mm2 = 0;  // of those still to search; measured only by a thorough check
  double largest_mm2 = 0;
};

// Opens the slide and the outlines of each unfinished row among `rows`, and logs every problem, the
// manifest's included. A thorough check also reads the overviews. See RunIsolated() on threads.
CohortCheck CheckCohort(const Cohort& cohort, const std::vector<size_t>& rows,
                        const SlideMethod& method, bool thorough);

// The faulty slides then show as failed.
void RecordFaults(const Cohort& cohort, const CohortCheck& check);

// The time and memory that the ready rows will take.
std::string DescribeEstimate(const CohortCheck& check, int threads);

}  // namespace cdscore
