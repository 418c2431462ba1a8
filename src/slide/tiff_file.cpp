#include "cdscore/slide/tiff_file.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <map>
#include <opencv2/imgproc.hpp>
#include <pugixml.hpp>
#include <span>

#include "cdscore/core/text.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

constexpr int kLongestSide = 1 << 22;
constexpr int kLargestTileSide = 1 << 13;

int KeepFirstError(TIFF* /*tiff*/, void* text, const char* /*module*/, const char* format,
                   va_list arguments) {
  std::array<char, 256> message{};
  vsnprintf(message.data(), message.size(), format, arguments);
  if (auto* error = static_cast<std::string*>(text); error->empty()) *error = message.data();
  return 1;
}

template <typename T>
T Tag(TIFF* tiff, uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// A list of 32-bit numbers under a tag that libtiff does not know.
std::span<const uint32_t> PrivateTag(TIFF* tiff, uint32_t tag) {
  const TIFFField* field = TIFFFindField(tiff, tag, TIFF_ANY);
  uint32_t count = 0;
  const uint32_t* values = nullptr;
  if (field != nullptr && TIFFFieldSetGetSize(field) == 4 && TIFFFieldSetGetCountSize(field) == 4)
    TIFFGetField(tiff, tag, &count, &values);
  return {values, count};
}

std::optional<double> MicronsIn(const std::string& unit) {
  static const std::map<std::string, double> kMicrons = {
      {"nm", 1e-3},    {"µm", 1},    {"μm", 1},   {"um", 1},   {"micron", 1}, {"microns", 1},
      {"\\u00B5m", 1}, {"\xB5m", 1}, {"mm", 1e3}, {"cm", 1e4}, {"m", 1e6}};
  const auto found = kMicrons.find(unit);
  return found == kMicrons.end() ? std::nullopt : std::optional(found->second);
}

std::optional<cv::Size2d> OmePixelSize(const std::string& xml) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node pixels = document.find_node(
      [](pugi::xml_node node) { return !node.attribute("PhysicalSizeX").empty(); });
  const auto side = [&](const std::string& name) {
    return ParseNumber(pixels.attribute(name).value()).value_or(0) *
           MicronsIn(pixels.attribute(name + "Unit").as_string("µm")).value_or(0);
  };
  const cv::Size2d size(side("PhysicalSizeX"), side("PhysicalSizeY"));
  return size.empty() ? std::nullopt : std::optional(size);
}

// A label or macro image has another shape, or is not tiled.
bool IsSmallerCopy(const TiffImage& image, const TiffImage& full) {
  const double scale = static_cast<double>(image.size.width) / full.size.width;
  return scale < 0.75 && !image.tile.empty() && image.colour &&
         std::abs(image.size.height - full.size.height * scale) <=
             1 + static_cast<double>(full.size.height) / full.size.width;
}

}  // namespace

bool TiffFile::IsTiff(const fs::path& path) {
  const std::string start = ReadStart(path, 4);
  return start.starts_with("II*") || start.starts_with("II+") ||
         (start.starts_with("MM") && (start.ends_with('*') || start.ends_with('+')));
}

TiffFile::TiffFile(const fs::path& path) : path_(path), tiff_(nullptr, TIFFClose) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), KeepFirstError, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(),
      [](TIFF* tiff, void* text, const char* module, const char* format, va_list arguments) {
        const bool corrupt_jpeg = module != nullptr && std::string_view(module) == "JPEGLib";
        return corrupt_jpeg ? KeepFirstError(tiff, text, module, format, arguments) : 1;
      },
      &error_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 4 * kMaxUntiledPixels);
  tiff_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
  if (!tiff_) FailAsCutShort(error_);
  first_directory_ = TIFFCurrentDirOffset(tiff_.get());
}

void TiffFile::FailAsCutShort(const std::string& cause) const {
  throw Error(path_, Format("is cut short or damaged ({}); copy it again", cause));
}

void TiffFile::Seek(uint64_t directory) {
  if (TIFFCurrentDirOffset(tiff_.get()) == directory) return;
  if (TIFFSetSubDirectory(tiff_.get(), directory) == 0) FailAsCutShort(error_);
}

TiffImage TiffFile::Describe() {
  TIFF* tiff = tiff_.get();
  const auto side = [&](uint32_t tag, uint32_t limit) {
    const auto pixels = Tag<uint32_t>(tiff, tag);
    if (pixels > limit) FailAsCutShort(Format("it claims a side of {} px", pixels));
    return static_cast<int>(pixels);
  };
  TiffImage image{
      TIFFCurrentDirOffset(tiff),
      {side(TIFFTAG_IMAGEWIDTH, kLongestSide), side(TIFFTAG_IMAGELENGTH, kLongestSide)}};
  if (TIFFIsTiled(tiff) != 0) {
    image.tile = {side(TIFFTAG_TILEWIDTH, kLargestTileSide),
                  side(TIFFTAG_TILELENGTH, kLargestTileSide)};
  }
  const auto photometric = Tag<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const auto compression = Tag<uint16_t>(tiff, TIFFTAG_COMPRESSION);
  image.colour = photometric > PHOTOMETRIC_MINISBLACK;
  image.tagged_rgb = photometric == PHOTOMETRIC_RGB;
  if (!image.tile.empty() && Tag<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) == 3 &&
      Tag<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == 8 &&
      Tag<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
    constexpr uint16_t kAperioYcbcr = 33003;
    constexpr uint16_t kAperioRgb = 33005;
    image.stream = compression == COMPRESSION_JPEG ? TiffImage::kJpeg
                   : compression == kAperioRgb     ? TiffImage::kJpeg2000Rgb
                   : compression == kAperioYcbcr   ? TiffImage::kJpeg2000Ycbcr
                                                   : TiffImage::kOther;
  }
  std::array<char, 1024> reason{};
  image.decodable =
      TIFFIsCODECConfigured(compression) != 0 && TIFFRGBAImageOK(tiff, reason.data()) != 0;
  uint32_t size = 0;
  const char* tables = nullptr;
  if (image.stream == TiffImage::kJpeg &&
      TIFFGetField(tiff, TIFFTAG_JPEGTABLES, &size, &tables) != 0) {
    image.jpeg_tables.assign(tables, size);
  }
  const uint64_t file_size = fs::file_size(path_);
  const uint32_t blocks = image.tile.empty() ? TIFFNumberOfStrips(tiff) : TIFFNumberOfTiles(tiff);
  if (blocks == 0 || blocks > file_size) FailAsCutShort("it lists more tiles than it can hold");
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t offset = image.offsets.emplace_back(TIFFGetStrileOffset(tiff, block));
    const uint64_t count = image.byte_counts.emplace_back(TIFFGetStrileByteCount(tiff, block));
    if (count > 0 && (offset > file_size || count > file_size - offset)) {
      FailAsCutShort(Format("it ends at byte {}, before tile or strip {}", file_size, block));
    }
  }
  return image;
}

std::vector<TiffImage> TiffFile::Pyramid() {
  Seek(first_directory_);
  std::vector<TiffImage> pyramid = {Describe()};
  const auto add_if_smaller_copy = [&] {
    TiffImage image = Describe();
    if (IsSmallerCopy(image, pyramid[0])) pyramid.push_back(std::move(image));
  };
  uint16_t count = 0;
  const uint64_t* offsets = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_SUBIFD, &count, &offsets);
  const std::vector<uint64_t> children(offsets, offsets + count);
  // In an OME-TIFF the images that follow are other planes or scenes.
  const bool ome = IsOme();
  const bool aperio = Description().starts_with("Aperio");
  while (TIFFLastDirectory(tiff_.get()) == 0) {
    if (TIFFReadDirectory(tiff_.get()) == 0) FailAsCutShort(error_);
    const bool reduced = (Tag<uint32_t>(tiff_.get(), TIFFTAG_SUBFILETYPE) & 1) != 0;
    if (aperio || (reduced && !ome)) add_if_smaller_copy();
  }
  for (const uint64_t child : children) {
    Seek(child);
    add_if_smaller_copy();
  }
  std::ranges::stable_sort(pyramid, std::greater(),
                           [](const TiffImage& image) { return image.size.width; });
  return pyramid;
}

std::vector<NdpiImage> TiffFile::NdpiImages() {
  constexpr uint32_t kFocalPlaneTag = 65424;
  constexpr uint32_t kStripStartsTag = 65426;
  std::vector<NdpiImage> images;
  Seek(first_directory_);
  do {
    const std::span<const uint32_t> plane = PrivateTag(tiff_.get(), kFocalPlaneTag);
    const std::span<const uint32_t> starts = PrivateTag(tiff_.get(), kStripStartsTag);
    if (starts.empty() || (!plane.empty() && plane[0] != 0)) continue;
    const TiffImage stored = Describe();
    NdpiImage& image = images.emplace_back(stored.size, stored.offsets[0]);
    for (const uint32_t start : starts) image.strip_starts.push_back(image.start + start);
    image.strip_starts.push_back(image.start + stored.byte_counts[0]);
  } while (TIFFReadDirectory(tiff_.get()) != 0);
  return images;
}

std::string TiffFile::Description() {
  Seek(first_directory_);
  const char* text = Tag<const char*>(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION);
  return text == nullptr ? "" : text;
}

bool TiffFile::IsOme() { return Description().find("OME xmlns") != std::string::npos; }

std::optional<cv::Size2d> TiffFile::PixelSize() {
  const std::string description = Description();
  if (const auto size = OmePixelSize(description)) return size;
  std::optional<double> unit;
  const size_t named = description.find("\nunit=");
  if (description.starts_with("ImageJ") && named != std::string::npos) {
    const std::string rest = description.substr(named + 6);
    unit = MicronsIn(rest.substr(0, rest.find('\n')));
  }
  const auto unit_tag = Tag<uint16_t>(tiff_.get(), TIFFTAG_RESOLUTIONUNIT);
  if (!unit && unit_tag != RESUNIT_NONE) unit = unit_tag == RESUNIT_INCH ? 25'400 : 10'000;
  const auto x = Tag<float>(tiff_.get(), TIFFTAG_XRESOLUTION);
  const auto y = Tag<float>(tiff_.get(), TIFFTAG_YRESOLUTION);
  if (!unit || x <= 0 || y <= 0) return std::nullopt;
  return cv::Size2d(*unit / x, *unit / y);
}

void TiffFile::Read(const TiffImage& image, cv::Rect area, const cv::Mat& rgb) {
  Seek(image.directory);
  error_.clear();
  TIFFRGBAImage reader{};
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageBegin(&reader, tiff_.get(), /*stop_on_error=*/1, reason.data()) == 0) {
    throw Error(reason.data());
  }
  reader.req_orientation = reader.orientation;  // pixels as stored, as OpenSlide gives them
  reader.col_offset = area.x;
  reader.row_offset = area.y;
  cv::Mat rgba(area.size(), CV_8UC4);
  const int done = TIFFRGBAImageGet(&reader, rgba.ptr<uint32_t>(), area.width, area.height);
  TIFFRGBAImageEnd(&reader);
  if (done == 0 || !error_.empty()) throw Error(error_);
  CompositePremultiplied(rgba, cv::COLOR_RGBA2RGB, {255, 255, 255}, rgb);
}

}  // namespace cdscore
