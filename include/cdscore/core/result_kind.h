#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "cdscore/core/units.h"

namespace cdscore {

// What a method, or a model, finds on a slide.
enum class ResultKind : uint8_t { kCells, kArea, kNodes };

// As files spell it.
inline std::string Name(ResultKind kind) {
  static constexpr std::array kNames = {"cells", "area", "nodes"};
  return kNames.at(static_cast<size_t>(kind));
}

// The coarsest scan that it can be found on.
constexpr Mpp CoarsestMppFor(ResultKind kind) {
  return kind == ResultKind::kNodes ? kCoarsestOverviewMpp : kCoarsestMpp;
}

}  // namespace cdscore
