#pragma once

#include <vector>

#include "cdscore/cohort/cohort.h"
#include "cdscore/cohort/worker_process.h"

namespace cdscore {

struct RowToDo {
  size_t index = 0;          // in the manifest
  bool is_analysed = false;  // see SlideState
};

// Opens a cohort's slides in a WorkerProcess. Errors name their files.
class RowWorker {
 public:
  RowWorker(const Cohort& cohort, const Output& output) : cohort_(cohort), output_(output) {}

  // Opens each slide and its outlines. A thorough check also reads the overview, and gives as its
  // amount the tissue still to analyse, in mm2.
  std::vector<ItemReport> Check(const std::vector<RowToDo>& rows, bool thorough);

  // Brings the rows up to date. Logs and records each failure, and returns their number.
  size_t Process(const std::vector<RowToDo>& rows);

 private:
  enum class Step : uint8_t { kCheck, kCheckThoroughly, kProcess };

  friend void ServeRows();

  std::vector<ItemReport> Run(Step step, const std::vector<RowToDo>& rows);

  const Cohort& cohort_;
  const Output& output_;
  WorkerProcess process_;
};

// The worker's side of that.
void ServeRows();

}  // namespace cdscore
