#pragma once

#include <compare>

namespace cdscore {

// A length on the glass. Plain numbers are pixels, and only an Mpp converts between the two.
struct Microns {
  double value = 0;
  auto operator<=>(const Microns&) const = default;
};

// A resolution, in micrometres per pixel.
struct Mpp {
  double value = 0;

  double ToPixels(Microns length) const { return length.value / value; }
  Microns ToMicrons(double pixels) const { return {pixels * value}; }
  double ToMm2(double square_pixels) const { return square_pixels * value * value * 1e-6; }
  double FromMm2(double area) const { return area / ToMm2(1); }
  auto operator<=>(const Mpp&) const = default;
};

// Cells can be scored from 0.1 to 1 um/px; a 10x scan may state a little more.
inline constexpr Mpp kFinestMpp{0.095};
inline constexpr Mpp kCoarsestMpp{1.05};
// Lymph nodes can be found on an overview. Beyond this lie the resolutions of screens and printers.
inline constexpr Mpp kCoarsestOverviewMpp{30};

constexpr bool IsScorable(Mpp mpp, Mpp coarsest = kCoarsestMpp) {
  return mpp >= kFinestMpp && mpp <= coarsest;
}
// For messages.
constexpr const char* RangeUpTo(Mpp coarsest) {
  return coarsest == kCoarsestMpp ? "0.1 to 1 um/px" : "0.1 to 30 um/px";
}

}  // namespace cdscore
