#pragma once

#include <optional>
#include <string>

#include "cdscore/analysis/slide_job.h"
#include "cdscore/cohort/manifest.h"
#include "cdscore/io/output.h"
#include "cdscore/result/cohort_files.h"
#include "cdscore/result/slide_files.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// The folder that holds a cohort's results, and the settings that it is run with.
//
// Whether a slide is done is never stored: it follows from comparing the digests in its result with
// those that the slide, the outlines and the settings have now.
class CohortFolder {
 public:
  CohortFolder(fs::path path, AnalysisSettings settings, MethodIdentity identity);

  const fs::path& Path() const { return path_; }
  const AnalysisSettings& GetSettings() const { return settings_; }
  const MethodIdentity& Identity() const { return identity_; }
  fs::path FolderOf(const CohortRow& row) const { return path_ / row.name; }

  void Create() const;
  // A slide's folder is named otherwise once the manifest has a namesake of it. This gives the row
  // the name under which it has its result.
  void KeepEarlierName(CohortRow& row) const;

  SlideState StateOf(const CohortRow& row) const;
  // Of the slide's content. It is read from the slide only if that has been touched.
  std::string FingerprintOf(const CohortRow& row) const;

  // The row's first step.
  SlideJob JobOf(const CohortRow& row) const;
  // Brings the row up to date. The caller holds the lock at LockOf().
  void Process(const CohortRow& row, const SlideMethod& method, const Output& output,
               bool shows_progress) const;
  fs::path LockOf(const CohortRow& row) const;
  void RecordFailure(const CohortRow& row, const std::string& error) const;

 private:
  struct Digests {
    std::string summary;
    std::string scores;
  };

  // What is known of a row's earlier runs.
  struct Earlier {
    std::optional<SlideNote> note;
    std::optional<StoredSummary> summary;

    std::string SlideFingerprint(const CohortRow& row) const;
    SlideNote FreshNote(const CohortRow& row) const;
    // A result is this cohort's to replace only if it was made for this very row.
    bool IsOwn(const CohortRow& row) const {
      return note && note->slide == row.slide_text && !note->foreign;
    }
  };

  Earlier EarlierOf(const CohortRow& row) const;
  SlideState StateOf(const CohortRow& row, const Earlier& earlier) const;
  Digests ExpectedDigests(const CohortRow& row, const Earlier& earlier) const;
  ScoreSettings ScoringOf(const CohortRow& row) const;
  std::string WithoutFolders(const CohortRow& row, std::string error) const;
  fs::path NoteFile(const CohortRow& row) const;

  fs::path path_;
  AnalysisSettings settings_;
  MethodIdentity identity_;
};

}  // namespace cdscore
