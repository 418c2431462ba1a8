#include "cdscore/slide/slide.h"

#include <jconfig.h>
#include <openjpeg.h>
#include <openslide/openslide.h>
#include <tiffvers.h>

#include <cmath>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/image_decoder.h"
#include "cdscore/slide/ndpi_decoder.h"
#include "cdscore/slide/openslide_decoder.h"
#include "cdscore/slide/tiff_decoder.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

// A scanner's pixels are rarely quite square.
constexpr double kSlack = 1.05;

OpenedSlide Open(const fs::path& path) {
  RequireFile(path);
  const std::string vendor = OpenSlideVendor(path);
  if (vendor.empty() || vendor == "generic-tiff") {
    // NDPI is TIFF enough for libtiff to open a part of one that OpenSlide has given up on.
    const bool tiff = TiffFile::IsTiff(path) && Lower(path.extension().string()) != ".ndpi";
    if (auto opened = tiff ? OpenTiff(path) : OpenImage(path)) return std::move(*opened);
  }
  if (vendor.empty()) {
    throw Error(path,
                "is cut short, or not a slide that cdscore reads (OpenSlide's formats, TIFF, "
                "OME-TIFF, PNG, JPEG); copy it again or convert it");
  }
  OpenedSlide opened = OpenWithOpenSlide(path);
  if (vendor == "hamamatsu") opened.decoder = AccelerateNdpi(path, std::move(opened.decoder));
  if (vendor == "aperio") {
    if (auto direct = OpenTiff(path)) opened.decoder = std::move(direct->decoder);
  }
  return opened;
}

bool IsSquare(cv::Size2d pixel) {
  return pixel.width < pixel.height * kSlack && pixel.height < pixel.width * kSlack;
}

}  // namespace

Slide::Slide(const fs::path& path)
    : path_(path), opened_(std::make_shared<OpenedSlide>(Open(path))) {}
Slide::Slide(cv::Mat rgb)
    : opened_(std::make_shared<OpenedSlide>(OpenPixels(std::move(rgb), "memory"))) {}

Slide Slide::Recoloured(Recolouring recolouring) const {
  Slide recoloured = *this;
  if (recolouring) recoloured.recolourings_.push_back(std::move(recolouring));
  return recoloured;
}

void Slide::Recolour(const cv::Mat& rgb) const {
  for (const Recolouring& recolouring : recolourings_) recolouring(rgb);
}

std::optional<Mpp> Slide::PlausibleMpp(Mpp coarsest) const {
  const std::optional<cv::Size2d>& pixel = Info().pixel_size;
  if (!pixel || !IsSquare(*pixel)) return std::nullopt;
  const double mpp = pixel->width == pixel->height ? pixel->width : std::sqrt(pixel->area());
  return IsScorable({mpp}, coarsest) ? std::optional(Mpp{mpp}) : std::nullopt;
}

Mpp Slide::Resolution(std::optional<Mpp> given, Mpp coarsest) const {
  if (given) return *given;
  if (const std::optional<Mpp> stated = PlausibleMpp(coarsest)) return *stated;
  const std::optional<cv::Size2d>& pixel = Info().pixel_size;
  if (!pixel) throw Error(path_, "states no resolution; give it with --mpp, in um/px");
  if (!IsSquare(*pixel)) {
    throw Error(path_, Format("states pixels of {} x {} um; resample it to square pixels or, if "
                              "that is wrong, give --mpp",
                              FormatNumber(pixel->width, 4), FormatNumber(pixel->height, 4)));
  }
  throw Error(path_,
              Format("states a resolution of {} um/px, outside {}; give the true one with --mpp",
                     FormatNumber(pixel->width, 4), RangeUpTo(coarsest)));
}

SlideFrame Slide::Frame(std::optional<Mpp> given) const {
  const cv::Point2d corner = Info().bounds.tl();
  return {given ? given : PlausibleMpp(), {corner.x, corner.y}, Info().glass};
}

std::vector<std::pair<std::string, std::string>> PixelLibraryVersions() {
  constexpr int kJpeg = LIBJPEG_TURBO_VERSION_NUMBER;
  return {{"openslide", openslide_get_version()},
          {"libjpeg-turbo",
           cv::format("%d.%d.%d", kJpeg / 1'000'000, kJpeg / 1000 % 1000, kJpeg % 1000)},
          {"openjpeg", opj_version()},
          {"libtiff", TIFFLIB_VERSION_STR_MAJ_MIN_MIC},
          {"opencv", cv::getVersionString()}};
}

}  // namespace cdscore
