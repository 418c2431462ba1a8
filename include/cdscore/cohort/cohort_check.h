#pragma once

#include <string>
#include <vector>

#include "cdscore/cohort/cohort.h"
#include "cdscore/cohort/row_worker.h"

namespace cdscore {

struct CohortCheck {
  std::vector<RowToDo> ready;  // unfinished rows with no known problem
  std::vector<std::pair<size_t, std::string>> faulty;
  double tissue_mm2 = 0;  // of those still to analyse; measured only by a thorough check
  double largest_mm2 = 0;

  // The time and memory that the ready rows will take.
  std::string Estimate(const Cohort& cohort, int threads) const;
  // Makes the cohort's folder, in which the faulty slides then show as failed.
  void RecordFaults(const Cohort& cohort) const;
};

// Checks each unfinished row among `rows`, and logs every problem, the manifest's included.
CohortCheck CheckCohort(const Cohort& cohort, const std::vector<size_t>& rows, RowWorker& worker,
                        bool thorough);

}  // namespace cdscore
