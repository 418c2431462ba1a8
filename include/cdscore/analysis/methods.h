#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cdscore/analysis/analysis_settings.h"
#include "cdscore/analysis/slide_method.h"

namespace cdscore {

// Seconds on one core, rounded up for a slower CPU than that of docs/performance.md.
struct MethodCost {
  double per_slide = 0;
  double per_mm2 = 0;  // of tissue
};

struct MethodEntry {
  const char* name;
  ResultKind kind;
  MethodCost cost;
  void (AnalysisSettings::*declare)(Options& options);
  std::unique_ptr<SlideMethod> (*make)(const AnalysisSettings& settings);
};

// Every way to analyse a slide. `cohort run` and `submit` serve them all.
std::span<const MethodEntry> Methods();

// Those that name one way to tell positive pixels.
std::vector<std::string> AreaMethodNames();

const MethodEntry& MethodOf(const AnalysisSettings& settings);

// Throws if the settings do not suit the method.
std::unique_ptr<SlideMethod> MakeMethod(const AnalysisSettings& settings);

// What a result records of the settings: those that its method takes.
Json RecordForMethod(AnalysisSettings settings);

// Each is in the source file of its name.
std::unique_ptr<SlideMethod> MakeCellMethod(const AnalysisSettings& settings);
std::unique_ptr<SlideMethod> MakeAreaMethod(const AnalysisSettings& settings);
std::unique_ptr<SlideMethod> MakeNodeMethod(const AnalysisSettings& settings);

}  // namespace cdscore
