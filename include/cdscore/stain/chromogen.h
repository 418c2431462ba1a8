#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/stain/optical_density.h"

namespace cdscore {

// Red stands for AEC, Fast Red and their like.
enum class Chromogen : uint8_t { kDab, kRed };
std::string Name(Chromogen chromogen);
std::vector<std::string> ChromogenNames();
// One of ChromogenNames().
Chromogen ChromogenNamed(const std::string& name);

// A pixel's optical density as amounts of three stains.
struct StainAmounts {
  float haematoxylin = 0;
  float dab = 0;
  float fast_red = 0;

  static StainAmounts Of(cv::Vec3f density);
  float AnyChromogen() const { return dab + fast_red; }
  // The chromogen's hue: about -0.15 for real DAB, 0.4 for AEC and 0.85 for Fast Red.
  float Redness() const { return fast_red / AnyChromogen(); }
};

// The chromogens on a slide, each as its Redness().
struct Chromogens {
  std::optional<double> dab;
  std::optional<double> red;

  // From the Redness() of each strongly stained pixel, among that many pixels of tissue.
  static Chromogens Among(const std::vector<double>& rednesses, size_t tissue_pixels);
  // With the usual hue for any that is not seen.
  Chromogens Both() const;
  bool AreTwo() const { return dab && red; }
};

// Recolours an RGB image in place, so that the `marker` chromogen looks like DAB and any other like
// pale counterstain. The glass has the colour `glass`. Empty if there is nothing to change.
std::function<void(const cv::Mat& rgb)> MarkerAsDab(const Chromogens& seen, Chromogen marker,
                                                    cv::Vec3b glass);

}  // namespace cdscore
