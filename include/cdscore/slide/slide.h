#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/slide/decoder.h"

namespace cdscore {

// Changes each pixel of an RGB image in place, by its own colour alone. Safe from any thread.
using Recolouring = std::function<void(const cv::Mat& rgb)>;

// A whole slide or a saved region, in any format that we read. Copies share the open file.
class Slide {
 public:
  // A folder stands for the DICOM series in it. `scene` picks one of several scans, from 1.
  explicit Slide(const fs::path& path, std::optional<int> scene = {});
  explicit Slide(cv::Mat rgb);

  const fs::path& Path() const { return path_; }
  const SlideInfo& Info() const { return opened_->info; }
  const Decoder& Pixels() const { return *opened_->decoder; }

  // The same slide, whose views pass through `recolouring` too. That may be empty.
  Slide Recoloured(Recolouring recolouring) const;
  // What a view does to the pixels that it has read.
  void Recolour(const cv::Mat& rgb) const;

  // What the file states, if cells can be scored at that. For pixels that are not quite square it
  // is the geometric mean, which keeps areas right.
  std::optional<Mpp> PlausibleMpp(Mpp coarsest = kCoarsestMpp) const;

  // `given` if there is one, else the plausible one. It is never guessed: otherwise this throws.
  Mpp Resolution(std::optional<Mpp> given, Mpp coarsest = kCoarsestMpp) const;

  SlideFrame Frame(std::optional<Mpp> given) const;

 private:
  fs::path path_;
  std::shared_ptr<const OpenedSlide> opened_;
  std::vector<Recolouring> recolourings_;
};

// The versions of the libraries that decode and resample pixels, by name.
std::vector<std::pair<std::string, std::string>> PixelLibraryVersions();

}  // namespace cdscore
