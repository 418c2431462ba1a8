#pragma once

#include <memory>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"
#include "cdscore/core/slide_frame.h"
#include "cdscore/slide/stored_image.h"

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
  std::vector<StoredImage> images;    // all that the file holds
  std::optional<int> plane;           // of a focus stack, the one that is read, from 1
  std::vector<cv::Rect> empty_tiles;  // that an encoder lost, and that no level shows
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

// The same for a file as a whole. Neither blames the file where `cause` is a lack of memory or of
// file handles.
Error CutShort(const fs::path& path, const std::string& cause);

// For a sound file that we cannot read. `what` follows its name, as in "is an Olympus VSI slide".
Error Unsupported(const fs::path& path, const std::string& what, const std::string& conversion);

inline constexpr const char* kByBioFormats =
    "convert it with Bio-Formats: bfconvert -noflat -compression JPEG FILE slide.ome.tif";

}  // namespace cdscore
