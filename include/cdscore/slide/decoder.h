#pragma once

#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"
#include "cdscore/core/slide_frame.h"

namespace cdscore {

// Whatever was not scanned, or lies beyond the slide, has this colour.
inline const cv::Scalar kWhite = cv::Scalar::all(255);

struct SlideInfo {
  std::string format;
  cv::Size size;
  cv::Rect bounds;  // the scanned part of the canvas
  // Micrometres per pixel in x and y as the file states them, plausible or not.
  std::optional<cv::Size2d> pixel_size;
  std::optional<SlideFrame::Glass> glass;
};

struct Level {
  double downsample = 1;
  cv::Size size;
  cv::Size block{1, 1};  // the least that can be decoded
  bool sharp = true;     // false where reading interpolates, which blurs nuclei
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  // Finest first.
  const std::vector<Level>& Levels() const { return levels_; }

  // Fills `rgb`, which has the size of `area`; that lies inside the level. Safe from any thread.
  // Damage is an Error that names the place, never blank pixels.
  virtual void Read(int level, cv::Rect area, cv::Mat rgb) const = 0;

 protected:
  std::vector<Level> levels_;
};

struct OpenedSlide {
  SlideInfo info;
  std::unique_ptr<Decoder> decoder;
};

// The error for pixels that cannot be decoded at `place`, in level-0 pixels.
Error DamagedAt(const fs::path& path, cv::Point2d place, const std::string& cause);

}  // namespace cdscore
