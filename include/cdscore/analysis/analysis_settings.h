#pragma once

#include <optional>
#include <string>

#include "cdscore/analysis/area_settings.h"
#include "cdscore/analysis/model_settings.h"
#include "cdscore/core/marker.h"
#include "cdscore/spatial/score_settings.h"

namespace cdscore {

// What applies to every slide of a call or of a cohort.
struct AnalysisSettings {
  std::optional<std::string> method;  // see Methods(); none means detect
  std::optional<double> mpp;
  std::optional<int> scene;
  std::string marker;
  MarkerDefinitions own_markers;
  bool only_regions = false;
  ModelSettings models;
  ScoreSettings scoring;
  AreaSettings area;

  // Each declares what one kind of method takes.
  void DeclareForCells(Options& options);
  void DeclareForArea(Options& options);
  void DeclareForNodes(Options& options);
  // The choice of any method, and all that any takes.
  void Declare(Options& options);

  std::optional<Mpp> GivenMpp() const;
};

}  // namespace cdscore
