#include "cdscore/slide/slide.h"

#include <jconfig.h>
#include <openjpeg.h>
#include <openslide/openslide.h>
#include <tiffvers.h>

#include <cmath>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/image_decoder.h"
#include "cdscore/slide/ndpi_decoder.h"
#include "cdscore/slide/openslide_decoder.h"
#include "cdscore/slide/slide_paths.h"
#include "cdscore/slide/tiff_blocks.h"
#include "cdscore/slide/tiff_decoder.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

// A scanner's pixels are rarely quite square.
constexpr double kSlack = 1.05;

// A VSI is a TIFF too, but of a preview alone.
void RefuseUnreadFormat(const fs::path& path) {
  const std::string format = UnreadSlideFormat(path);
  if (format.empty()) return;
  const bool has_converter =
      format.starts_with("Olympus") || format.starts_with("Leica") || format.starts_with("Nikon");
  throw Unsupported(
      path, Format("is in the format {}", format),
      has_converter ? kByBioFormats : "export it as SVS or TIFF with the scanner's software");
}

// For the reason why OpenSlide has refused a TIFF.
void RefuseUnknownCompression(const fs::path& path) {
  std::vector<TiffImage> images;
  try {
    images = TiffFile(path).Images();
  } catch (const Error&) {
    return;
  }
  RequireKnownCompression(path, images[0]);
}

OpenedSlide OpenByVendor(const fs::path& path, const std::string& vendor) {
  try {
    OpenedSlide opened = OpenWithOpenSlide(path);
    if (vendor == "hamamatsu") opened.decoder = AccelerateNdpi(path, std::move(opened.decoder));
    return opened;
  } catch (const Error&) {
    RefuseUnknownCompression(path);
    throw;
  }
}

OpenedSlide Open(const fs::path& given, std::optional<int> scene) {
  const fs::path path = MainFileOf(given);
  RequireFile(path);
  RefuseUnreadFormat(path);
  const std::string vendor = OpenSlideVendor(path);
  const bool is_vendors = !vendor.empty() && vendor != "generic-tiff" && vendor != "aperio";
  std::optional<OpenedSlide> opened;
  if (is_vendors) {
    opened = OpenByVendor(path, vendor);
  } else if (!TiffFile::IsTiff(path)) {
    opened = OpenImage(path);
  } else if (const std::string extension = Lower(path.extension().string());
             extension == ".ndpi" || extension == ".bif" || extension == ".scn") {
    // These are TIFF enough for libtiff to open a part of one that OpenSlide has given up on.
    RefuseUnknownCompression(path);
    throw CutShort(path, "OpenSlide does not know it");
  } else {
    return OpenTiff(path, scene);
  }
  if (!opened && Lower(path.extension().string()) == ".czi")
    throw Unsupported(path, "is a Zeiss CZI, and OpenSlide is older than 4.0.1", kByBioFormats);
  if (!opened)
    throw Error(path,
                "is not a slide that cdscore reads (OpenSlide's formats, TIFF, OME-TIFF, PNG, "
                "JPEG), or its start is missing; copy it again or convert it");
  PickScan(path, opened->info.images, scene);
  return std::move(*opened);
}

bool IsSquare(cv::Size2d pixel) {
  return pixel.width < pixel.height * kSlack && pixel.height < pixel.width * kSlack;
}

}  // namespace

Slide::Slide(const fs::path& path, std::optional<int> scene)
    : path_(path), opened_(std::make_shared<OpenedSlide>(Open(path, scene))) {}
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
  throw Error(path_, Format("states a resolution of {} um/px, outside {}; scan it again at 10x to "
                            "40x or, only if that figure is wrong, give the true one with --mpp",
                            FormatNumber(pixel->width, 4), RangeUpTo(coarsest)));
}

SlideFrame Slide::Frame(std::optional<Mpp> given) const {
  const cv::Point2d corner = Info().bounds.tl();
  return {given ? given : PlausibleMpp(), {corner.x, corner.y}, Info().glass, path_.filename()};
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
