#pragma once

#include "cdscore/evaluation/curve_sets.h"
#include "cdscore/io/output.h"

namespace cdscore {

struct CurveMatchSettings {
  CurveSetSettings sets;
  Microns band{10};
  int top = 3;

  void Declare(Options& options);
};

// Finds each curve's nearest in the other set, and how often that is its partner.
Outcome MatchCurves(const CurveMatchSettings& settings, const Output& output);

}  // namespace cdscore
