#pragma once

#include <string>
#include <vector>

#include "cdscore/result/evaluation_results.h"

namespace cdscore {

// One model of a study, tested on one indication.
struct StudyRow {
  std::string run;
  std::string experiment;
  std::string trained_on;
  int size = 0;
  int repeat = 0;
  std::string tested_on;
  NamedFigures figures;  // under the names of results.csv
};

// What a study takes from a run's metrics.json.
struct TestFigures {
  MatchingRecord matching;
  std::vector<std::pair<std::string, NamedFigures>> by_indication;

  static TestFigures Read(const fs::path& metrics);
};

// results.csv.
Table StudyTable(const std::vector<StudyRow>& rows);

// A run is finished once its folder holds the digest of its inputs. Empty if it holds none.
std::string FinishedDigest(const fs::path& run_folder);
void MarkFinished(const fs::path& run_folder, const std::string& digest);

}  // namespace cdscore
