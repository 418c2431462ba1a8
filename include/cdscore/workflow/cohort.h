#pragma once

#include "cdscore/batch/slide_state.h"
#include "cdscore/workflow/cohort_settings.h"
#include "cdscore/workflow/command.h"

namespace cdscore {

// A manifest, the settings that it is run with, and the folder that holds its results.
//
// Whether a slide is done is never stored: it follows from comparing the digests in its result with
// those that the slide, the outlines and the settings have now.
class Cohort {
 public:
  // `identity` is that of the SlideMethod.
  Cohort(const fs::path& manifest, fs::path folder, DetectSettings settings, Json identity,
         Mpp coarsest = kCoarsestMpp);
  void CreateFolder() const;

  const Manifest& GetManifest() const { return manifest_; }
  const std::vector<CohortRow>& Rows() const { return manifest_.rows; }
  fs::path FolderOf(const CohortRow& row) const { return folder_ / row.name; }
  // What must be the same for densities to be comparable.
  Json Method(const std::vector<SlideState>& states) const;
  const Measure& GetMeasure() const { return HasOneStep(identity_) ? kPositiveArea : kCellDensity; }
  // Logs the manifest's problems, and throws if it has any.
  void RequireSoundManifest() const;

  SlideState StateOf(const CohortRow& row) const;
  // On all threads.
  std::vector<SlideState> States() const;

  // The row's first step, and the settings that its scoring adds.
  SlideJob JobOf(const CohortRow& row) const;
  ScoreSettings ScoringOf(const CohortRow& row) const;

  // Brings the row up to date. The caller holds the lock at LockOf().
  void Process(const CohortRow& row, const SlideMethod& method, const Output& output,
               bool shows_progress) const;
  fs::path LockOf(const CohortRow& row) const;
  void RecordFailure(const CohortRow& row, const std::string& error) const;
  // Of the slide's content. It is read from the slide only if that has been touched.
  std::string FingerprintOf(const CohortRow& row) const;

 private:
  struct Digests {
    std::string cells;
    std::string scores;
  };
  // What is known of a row's earlier runs. Each part is null if it is missing.
  struct Earlier {
    Json note;
    Json summary;
  };
  Earlier EarlierOf(const CohortRow& row) const;
  SlideState StateOf(const CohortRow& row, Earlier earlier) const;
  Digests ExpectedDigests(const CohortRow& row, const Earlier& earlier) const;
  void KeepEarlierFolder(CohortRow& row) const;
  std::string WithoutFolders(const CohortRow& row, std::string error) const;
  fs::path NoteFile(const CohortRow& row) const;

  Manifest manifest_;
  fs::path folder_;
  DetectSettings settings_;
  Json identity_;
};

// Counts by status, and the slides that need attention.
std::string DescribeStates(const Cohort& cohort, const std::vector<SlideState>& states);
Json CountByStatus(const std::vector<SlideState>& states);

}  // namespace cdscore
