#include "cdscore/slide/openslide_decoder.h"

#include <openslide/openslide.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/text.h"
#include "cdscore/image/image_codecs.h"

namespace cdscore {
namespace {

constexpr const char* kUpgrade =
    "install cdscore where it can fetch OpenSlide 4.0.1; see docs/install.md";

bool IsOldOpenSlide() { return std::string_view(openslide_get_version()).starts_with("4.0.0"); }

// OpenSlide fails alike on damage and on the variants of a format that it does not know.
bool TellsOfAVariant(const std::string& cause) {
  return Lower(cause).find("support") != std::string::npos ||
         cause.starts_with("Bad direction attribute");
}

Error UnreadVariant(const fs::path& path, const std::string& cause) {
  const std::string kind = cause.starts_with("Bad direction")
                               ? "a Ventana BIF whose tiles run leftwards, as from a DP 200"
                               : "a variant of its format";
  return Unsupported(path, Format("is {} ({})", kind, cause), kByBioFormats);
}

Error OpeningError(const fs::path& path, const std::string& cause) {
  if (TellsOfAVariant(cause)) return UnreadVariant(path, cause);
  if (!IsOldOpenSlide()) return CutShort(path, cause);
  return {path, Format("is cut short, or beyond OpenSlide 4.0.0 ({}); copy it again, or {}", cause,
                       kUpgrade)};
}

class OpenSlideDecoder : public Decoder {
 public:
  explicit OpenSlideDecoder(const fs::path& path)
      : path_(path), slide_(openslide_open(path.c_str()), openslide_close) {
    const char* error = slide_ ? openslide_get_error(slide_.get()) : "unknown format";
    if (error != nullptr) throw OpeningError(path, error);
    if (IsOldOpenSlide()) RefuseWhatItMisreads();
    for (int i = 0; i < openslide_get_level_count(slide_.get()); ++i) levels_.push_back(LevelAt(i));
    if (const char* hex = Property(OPENSLIDE_PROPERTY_NAME_BACKGROUND_COLOR)) {
      const auto rgb = std::strtoul(hex, nullptr, 16);
      background_ = cv::Vec3b(rgb >> 16, rgb >> 8, rgb);
    }
  }

  SlideInfo Info() const {
    SlideInfo info{Property(OPENSLIDE_PROPERTY_NAME_VENDOR), levels_[0].size};
    info.bounds = cv::Rect(Whole("openslide.bounds-x", 0), Whole("openslide.bounds-y", 0),
                           Whole("openslide.bounds-width", info.size.width),
                           Whole("openslide.bounds-height", info.size.height)) &
                  cv::Rect({}, info.size);
    info.images = Images(info.bounds.size());
    const auto mpp_x = Number(OPENSLIDE_PROPERTY_NAME_MPP_X);
    const auto mpp_y = Number(OPENSLIDE_PROPERTY_NAME_MPP_Y);
    if (!mpp_x || !mpp_y) return info;
    info.pixel_size = {*mpp_x, *mpp_y};
    const auto offset_x = Number("hamamatsu.XOffsetFromSlideCentre");
    const auto offset_y = Number("hamamatsu.YOffsetFromSlideCentre");
    if (offset_x && offset_y) {
      const Point scale{1e-3 / *mpp_x, 1e-3 / *mpp_y};
      info.glass = {{info.size.width / 2.0 - *offset_x * scale.x,
                     info.size.height / 2.0 - *offset_y * scale.y},
                    scale};
    }
    return info;
  }

  void Read(int level, cv::Rect area, cv::Mat rgb) const override {
    // Bands that end where blocks end stay in the CPU's cache and decode nothing twice.
    constexpr int kMinRows = 64;
    const int block = levels_[level].block.height;
    const int band_rows = (kMinRows + block - 1) / block * block;
    const double downsample = levels_[level].downsample;
    cv::Mat buffer(std::min(band_rows, area.height), area.width, CV_8UC4);
    for (int top = area.y, bottom = 0; top < area.br().y; top = bottom) {
      bottom = std::min((top / band_rows + 1) * band_rows, area.br().y);
      const cv::Point2d corner(area.x * downsample, top * downsample);
      openslide_read_region(slide_.get(), buffer.ptr<uint32_t>(), std::llround(corner.x),
                            std::llround(corner.y), level, area.width, bottom - top);
      // After one failure every read gives zeros, which would pass for clean glass.
      if (const char* error = openslide_get_error(slide_.get())) {
        throw TellsOfAVariant(error) ? UnreadVariant(path_, error)
                                     : DamagedAt(path_, corner, error);
      }
      CompositePremultiplied(buffer.rowRange(0, bottom - top), cv::COLOR_BGRA2RGB, background_,
                             rgb.rowRange(top - area.y, bottom - area.y));
    }
  }

 private:
  const char* Property(const std::string& name) const {
    return openslide_get_property_value(slide_.get(), name.c_str());
  }
  // It takes DICOM's RGB JPEG for YCbCr, and transforms the colours of JPEG 2000 twice.
  void RefuseWhatItMisreads() const {
    const auto says = [&](const char* name, std::string_view value) {
      return Property(name) != nullptr && Property(name) == value;
    };
    constexpr const char* kColours = "dicom.PhotometricInterpretation";
    const bool is_rgb_jpeg =
        says(kColours, "RGB") && says("dicom.TransferSyntaxUID", "1.2.840.10008.1.2.4.50");
    if (is_rgb_jpeg || says(kColours, "YBR_ICT") || says(kColours, "YBR_RCT") ||
        Property("dicom.ConcatenationUID") != nullptr)
      throw Error(path_, Format("is a kind of DICOM that OpenSlide 4.0.0 misreads; {}", kUpgrade));
  }

  std::vector<StoredImage> Images(cv::Size scanned) const {
    std::vector<StoredImage> images = {{.size = scanned}};
    for (const char* const* name = openslide_get_associated_image_names(slide_.get());
         *name != nullptr; ++name) {
      int64_t width = 0;
      int64_t height = 0;
      openslide_get_associated_image_dimensions(slide_.get(), *name, &width, &height);
      const StoredImage::Role role = RoleNamed(*name);
      images.push_back({role == StoredImage::kScan ? StoredImage::kPreview : role,
                        *name,
                        {cv::saturate_cast<int>(width), cv::saturate_cast<int>(height)}});
    }
    return images;
  }

  std::optional<double> Number(const std::string& name) const {
    const char* text = Property(name);
    return text == nullptr ? std::nullopt : ParseNumber(text);
  }
  int Whole(const std::string& name, int fallback) const {
    return cv::saturate_cast<int>(Number(name).value_or(fallback));
  }

  Level LevelAt(int index) const {
    int64_t width = 0;
    int64_t height = 0;
    openslide_get_level_dimensions(slide_.get(), index, &width, &height);
    const double downsample = openslide_get_level_downsample(slide_.get(), index);
    const std::string prefix = "openslide.level[" + std::to_string(index) + "].tile-";
    return {downsample,
            {cv::saturate_cast<int>(width), cv::saturate_cast<int>(height)},
            {std::max(Whole(prefix + "width", 256), 1), std::max(Whole(prefix + "height", 256), 1)},
            downsample == std::round(downsample)};
  }

  fs::path path_;
  std::unique_ptr<openslide_t, void (*)(openslide_t*)> slide_;
  cv::Vec3b background_{255, 255, 255};
};

}  // namespace

std::string OpenSlideVendor(const fs::path& path) {
  // OpenSlide lets libtiff print; its failures reach us as errors anyway.
  [[maybe_unused]] static const bool kSilenced =
      (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
  const char* vendor = openslide_detect_vendor(path.c_str());
  return vendor == nullptr ? "" : vendor;
}

OpenedSlide OpenWithOpenSlide(const fs::path& path) {
  auto decoder = std::make_unique<OpenSlideDecoder>(path);
  SlideInfo info = decoder->Info();
  return {std::move(info), std::move(decoder)};
}

}  // namespace cdscore
