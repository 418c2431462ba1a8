#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/analysis/slide_method.h"
#include "cdscore/io/result_folder.h"
#include "cdscore/io/table.h"

namespace cdscore {

// One slide on its way to a result folder.
struct SlideJob {
  fs::path slide;
  std::optional<fs::path> regions;
  AnalysisSettings settings;
  Destination destination;
  bool shows_progress = true;
  std::vector<std::string> notes;  // shown as warnings

  Provenance ProvenanceWith(const MethodIdentity& method, const std::string& slide_fingerprint,
                            const std::string& outline_fingerprint) const;
  // Throws without a resolution that suits the method.
  SlideFrame FrameOf(const Slide& opened) const;
  // Empty if the method takes none. Throws if it needs regions and has none.
  OutlineFile ReadOutlines(const SlideFrame& frame) const;
};

struct FinishedSlide {
  SlideSummary summary;  // held for its outlines too
  Table regions;         // without rows unless it was scored within outlines
};

// Analyses the slide, scores it if it has regions, and stores it all with its report in one step.
FinishedSlide RunSlideJob(const SlideMethod& method, const SlideJob& job);

}  // namespace cdscore
