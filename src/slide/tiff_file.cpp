#include "cdscore/slide/tiff_file.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <map>
#include <opencv2/imgproc.hpp>
#include <span>

#include "cdscore/core/text.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/decoder.h"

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

std::optional<cv::Size2d> PixelSizeOf(TIFF* tiff, const std::string& description) {
  std::optional<double> unit;
  const size_t named = description.find("\nunit=");
  if (description.starts_with("ImageJ") && named != std::string::npos) {
    const std::string rest = description.substr(named + 6);
    unit = MicronsIn(rest.substr(0, rest.find('\n')));
  }
  const auto unit_tag = Tag<uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT);
  if (!unit && unit_tag != RESUNIT_NONE) unit = unit_tag == RESUNIT_INCH ? 25'400 : 10'000;
  const auto x = Tag<float>(tiff, TIFFTAG_XRESOLUTION);
  const auto y = Tag<float>(tiff, TIFFTAG_YRESOLUTION);
  if (!unit || x <= 0 || y <= 0) return std::nullopt;
  return cv::Size2d(*unit / x, *unit / y);
}

}  // namespace

std::optional<double> MicronsIn(const std::string& unit) {
  static const std::map<std::string, double> kMicrons = {
      {"nm", 1e-3},    {"µm", 1},    {"μm", 1},   {"um", 1},   {"micron", 1}, {"microns", 1},
      {"\\u00B5m", 1}, {"\xB5m", 1}, {"mm", 1e3}, {"cm", 1e4}, {"m", 1e6}};
  const auto found = kMicrons.find(unit);
  return found == kMicrons.end() ? std::nullopt : std::optional(found->second);
}

cv::Rect TiffImage::AreaOf(size_t index) const {
  const int columns = Blocks().width;
  const cv::Point corner(static_cast<int>(index % columns) * block.width,
                         static_cast<int>(index / columns) * block.height);
  return cv::Rect(corner, block) & cv::Rect({}, size);
}

bool TiffFile::IsTiff(const fs::path& path) {
  const std::string start = ReadStart(path, 4);
  return start.starts_with("II*") || start.starts_with("II+") ||
         (start.starts_with("MM") && (start.ends_with('*') || start.ends_with('+')));
}

TiffFile::TiffFile(std::shared_ptr<const InputFile> file)
    : cursor_{std::move(file)}, tiff_(nullptr, TIFFClose) {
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
  const auto read = [](thandle_t handle, void* into, tmsize_t wanted) -> tmsize_t {
    auto& [input, offset] = *static_cast<Cursor*>(handle);
    const uint64_t count =
        std::min<uint64_t>(wanted, input->Size() - std::min(offset, input->Size()));
    try {
      input->Read(offset, {static_cast<char*>(into), count});
    } catch (const Error&) {
      return -1;
    }
    offset += count;
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t by, int from) -> toff_t {
    auto& [input, offset] = *static_cast<Cursor*>(handle);
    if (from == SEEK_SET) offset = 0;
    if (from == SEEK_END) offset = input->Size();
    return offset += by;
  };
  const auto size = [](thandle_t handle) -> toff_t {
    return static_cast<Cursor*>(handle)->file->Size();
  };
  const auto close = [](thandle_t) { return 0; };
  // Without "c" it would cut a single strip into many that the file does not have.
  tiff_.reset(TIFFClientOpenExt("the file", "rmcD", &cursor_, read, read, seek, close, size,
                                nullptr, nullptr, options.get()));
  if (!tiff_) Fail(error_);
  first_directory_ = TIFFCurrentDirOffset(tiff_.get());
}

void TiffFile::Fail(const std::string& cause) const { throw CutShort(cursor_.file->Path(), cause); }

void TiffFile::Seek(uint64_t directory) {
  if (TIFFCurrentDirOffset(tiff_.get()) == directory) return;
  if (directory == 0 || TIFFSetSubDirectory(tiff_.get(), directory) == 0) Fail(error_);
}

TiffImage TiffFile::Describe() {
  TIFF* tiff = tiff_.get();
  const auto side = [&](uint32_t tag, uint32_t limit) {
    const auto pixels = Tag<uint32_t>(tiff, tag);
    if (pixels == 0 || pixels > limit) Fail(Format("it claims a side of {} px", pixels));
    return static_cast<int>(pixels);
  };
  const char* description = Tag<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION);
  const auto format = Tag<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  TiffImage image{
      .file = cursor_.file,
      .directory = TIFFCurrentDirOffset(tiff),
      .size = {side(TIFFTAG_IMAGEWIDTH, kLongestSide), side(TIFFTAG_IMAGELENGTH, kLongestSide)},
      .tiled = TIFFIsTiled(tiff) != 0,
      .reduced = (Tag<uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0,
      .samples = Tag<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL),
      .bits = Tag<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE),
      .planar = Tag<uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
      .whole_numbers = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID,
      .photometric = Tag<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC),
      .compression = Tag<uint16_t>(tiff, TIFFTAG_COMPRESSION),
      .description = description == nullptr ? "" : description};
  image.pixel_size = PixelSizeOf(tiff, image.description);
  if (image.tiled) {
    image.block = {side(TIFFTAG_TILEWIDTH, kLargestTileSide),
                   side(TIFFTAG_TILELENGTH, kLargestTileSide)};
  } else {
    const uint32_t rows =
        std::clamp<uint32_t>(Tag<uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), 1, image.size.height);
    image.block = {image.size.width, static_cast<int>(rows)};
  }
  uint32_t size = 0;
  const char* tables = nullptr;
  if (image.compression == COMPRESSION_JPEG &&
      TIFFGetField(tiff, TIFFTAG_JPEGTABLES, &size, &tables) != 0)
    image.jpeg_tables.assign(tables, size);
  uint16_t count = 0;
  const uint64_t* children = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &children) != 0)
    image.children.assign(children, children + count);
  ListBlocks(image);
  return image;
}

void TiffFile::ListBlocks(TiffImage& image) {
  const uint64_t file_size = cursor_.file->Size();
  const cv::Size grid = image.Blocks();
  const uint64_t blocks =
      uint64_t{1} * grid.width * grid.height * (image.planar ? image.samples : 1);
  listed_blocks_ += blocks;
  if (blocks == 0 || listed_blocks_ > std::min<uint64_t>(file_size, INT32_MAX))
    Fail("it lists more tiles than it can hold");
  for (uint32_t block = 0; block < blocks; ++block) {
    int unlisted = 0;
    const uint64_t offset = image.offsets.emplace_back(TIFFGetStrileOffset(tiff_.get(), block));
    const uint64_t count = image.byte_counts.emplace_back(
        TIFFGetStrileByteCountWithErr(tiff_.get(), block, &unlisted));
    if (unlisted != 0 ||
        (count > 0 && (offset == 0 || offset > file_size || count > file_size - offset)))
      Fail(Format("it ends at byte {}, before tile or strip {}", file_size, block));
  }
}

std::vector<TiffImage> TiffFile::Images() {
  constexpr size_t kMaxImages = 5000;
  Seek(first_directory_);
  std::vector<TiffImage> images = {Describe()};
  while (TIFFLastDirectory(tiff_.get()) == 0) {
    if (images.size() == kMaxImages)
      throw Error(cursor_.file->Path(),
                  "holds more than the limit of 5,000 images; export one scan");
    if (TIFFReadDirectory(tiff_.get()) == 0) Fail(error_);
    images.push_back(Describe());
  }
  return images;
}

TiffImage TiffFile::ImageAt(uint64_t directory) {
  Seek(directory);
  return Describe();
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

cv::Mat TiffFile::ReadSamples(const TiffImage& image, size_t block) {
  Seek(image.directory);
  error_.clear();
  cv::Size size = image.block;
  if (!image.tiled) size = image.AreaOf(block % image.Blocks().height).size();
  cv::Mat samples(size,
                  CV_MAKETYPE(image.bits == 8 ? CV_8U : CV_16U, image.planar ? 1 : image.samples));
  const auto bytes = static_cast<tmsize_t>(samples.dataend - samples.data);
  const auto read = image.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  if (read(tiff_.get(), block, samples.data, bytes) != bytes || !error_.empty())
    throw Error(error_);
  return samples;
}

void TiffFile::ReadRgb(const TiffImage& image, cv::Rect area, const cv::Mat& rgb) {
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
