#include "cdscore/slide/tiff_blocks.h"

#include <tbb/enumerable_thread_specific.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <map>
#include <opencv2/imgproc.hpp>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/jpeg2000.h"
#include "cdscore/slide/decoder.h"

namespace cdscore {
namespace {

// Aperio means YCbCr by this number, and Bio-Formats lossless RGB.
constexpr uint16_t kAperioYcbcr = 33003;

enum class Codec : uint8_t {
  kJpeg,
  kJpeg2000,
  kPng,
  kSamples,  // libtiff unpacks them as they are
  kColours,  // libtiff also turns them into RGB, as from a palette or under alpha
};

bool IsJpeg2000(const TiffImage& image) {
  return std::set<int>{kAperioYcbcr, 33004, 33005, COMPRESSION_JP2000}.contains(image.compression);
}

Codec CodecOf(const TiffImage& image) {
  constexpr uint16_t kPngCompression = 34933;
  if (IsJpeg2000(image)) return Codec::kJpeg2000;
  if (image.compression == kPngCompression) return Codec::kPng;
  const bool is_grey_or_rgb = image.samples == 1 || image.samples == 3;
  if (!is_grey_or_rgb || (image.bits != 8 && image.bits != 16)) return Codec::kColours;
  if (image.compression == COMPRESSION_JPEG) return Codec::kJpeg;
  const bool is_plain =
      image.photometric == PHOTOMETRIC_RGB || image.photometric == PHOTOMETRIC_MINISBLACK;
  return is_plain ? Codec::kSamples : Codec::kColours;
}

std::string StoredBytes(const TiffImage& image, size_t block) {
  std::string bytes(image.byte_counts.at(block), '\0');
  image.file->Read(image.offsets[block], bytes);
  return bytes;
}

void DecodeJpegBlock(const TiffImage& image, size_t block, int shrink, cv::Point corner,
                     const cv::Mat& pixels) {
  DecodeJpegPart(
      {StoredBytes(image, block), image.jpeg_tables, image.photometric == PHOTOMETRIC_RGB, shrink},
      corner, pixels);
}

}  // namespace

void RequireKnownCompression(const fs::path& path, const TiffImage& image) {
  static const std::map<int, std::string> kNames = {
      {22610, "JPEG XR"}, {34934, "JPEG XR"}, {50002, "JPEG XL"}, {52546, "JPEG XL"}};
  if (CodecOf(image) < Codec::kSamples || TIFFIsCODECConfigured(image.compression) != 0) return;
  const auto name = kNames.find(image.compression);
  throw Unsupported(
      path,
      Format("is compressed as {}",
             name == kNames.end() ? Format("TIFF's method {}", image.compression) : name->second),
      "save it again as a tiled OME-TIFF in JPEG or zlib, as with Python's tifffile and "
      "imagecodecs");
}

void RequireReadableColours(const fs::path& path, const TiffLevel& level) {
  const TiffImage& first = level[0];
  const bool has_palette = first.photometric == PHOTOMETRIC_PALETTE;
  const bool is_colour = first.samples == 3 || first.photometric > PHOTOMETRIC_MINISBLACK;
  if (level.size() == 1 ? !is_colour : level.size() != 3 || has_palette)
    throw Error(path, "holds greyscale or fluorescence channels; give a brightfield RGB scan");
  for (const TiffImage& image : level) {
    RequireKnownCompression(path, image);
    const Codec codec = CodecOf(image);
    const bool has_usual_depth = image.bits == 8 || (image.bits == 16 && codec != Codec::kJpeg) ||
                                 (has_palette && image.bits < 8);
    const bool is_split = image.planar || level.size() > 1;
    if (!image.whole_numbers || !has_usual_depth ||
        (level.size() > 1 && codec == Codec::kColours) || (is_split && codec == Codec::kPng))
      throw Unsupported(
          path, Format("stores its colours as {}-bit samples of an unusual kind", image.bits),
          "export it as 8-bit RGB");
    if (image.size != first.size || image.block != first.block || image.bits != first.bits ||
        image.samples != first.samples)
      throw CutShort(path, "its channels differ in size");
  }
}

struct TiffBlockReader::Handles {
  tbb::enumerable_thread_specific<std::map<const TiffImage*, TiffFile>> by_image;
};

TiffBlockReader::TiffBlockReader(TiffLevel level, TiffDialect dialect)
    : level_(std::move(level)), dialect_(dialect), handles_(std::make_unique<Handles>()) {}

TiffBlockReader::~TiffBlockReader() = default;

bool TiffBlockReader::CanShrink() const {
  return std::ranges::all_of(level_, [](const TiffImage& image) {
    return image.tiled && CodecOf(image) <= Codec::kJpeg2000;
  });
}

bool TiffBlockReader::IsDeep() const {
  const Codec codec = CodecOf(Image());
  return Image().bits == 16 && (codec == Codec::kJpeg2000 || codec == Codec::kSamples);
}

TiffFile& TiffBlockReader::LibTiff(const TiffImage& image) const {
  return handles_->by_image.local().try_emplace(&image, image.file).first->second;
}

cv::Mat TiffBlockReader::Decode(const TiffImage& image, size_t block, int shrink,
                                cv::Rect part) const {
  const int channels = image.planar ? 1 : std::min(image.samples, 3);
  const int type = CV_MAKETYPE(IsDeep() ? CV_16U : CV_8U, channels);
  const Codec codec = CodecOf(image);
  cv::Mat pixels;
  if (codec == Codec::kJpeg) {
    pixels.create(part.size(), type);
    DecodeJpegBlock(image, block, shrink, part.tl(), pixels);
    return pixels;
  }
  if (codec == Codec::kJpeg2000) {
    const bool is_ycbcr = dialect_.is_aperio && image.compression == kAperioYcbcr;
    const bool may_be_ycbcr =
        image.photometric == PHOTOMETRIC_YCBCR && !dialect_.is_aperio && !dialect_.is_ome;
    pixels = DecodeJpeg2000({StoredBytes(image, block), image.block, is_ycbcr, may_be_ycbcr, type},
                            shrink);
  } else if (codec == Codec::kPng) {
    pixels = DecodePng(StoredBytes(image, block));
  } else {
    pixels = LibTiff(image).ReadSamples(image, block);
  }
  if (pixels.type() != type || (part & cv::Rect({}, pixels.size())) != part)
    throw Error("a tile is too small");
  return pixels(part);
}

cv::Mat TiffBlockReader::Samples(size_t block, int shrink, cv::Rect part) const {
  const TiffImage& first = Image();
  if (level_.size() == 1 && !first.planar) return Decode(first, block, shrink, part);
  std::array<cv::Mat, 3> colours;
  for (size_t i = 0; i < colours.size(); ++i)
    colours[i] = level_.size() == 1 ? Decode(first, block + i * first.Blocks().area(), shrink, part)
                                    : Decode(level_[i], block, shrink, part);
  cv::Mat merged;
  cv::merge(colours, merged);
  return merged;
}

void TiffBlockReader::Read(size_t block, int shrink, cv::Rect part, double white,
                           const cv::Mat& rgb) const {
  const TiffImage& first = Image();
  const Codec codec = CodecOf(first);
  if (codec == Codec::kColours) {
    LibTiff(first).ReadRgb(first, part + first.AreaOf(block).tl(), rgb);
  } else if (codec == Codec::kJpeg && level_.size() == 1 && !first.planar) {
    DecodeJpegBlock(first, block, shrink, part.tl(), rgb);
  } else {
    const cv::Mat samples = Samples(block, shrink, part);
    if (samples.channels() != 3) throw Error("a tile has no colours");
    samples.convertTo(rgb, CV_8U, IsDeep() ? 255 / white : 1);
  }
}

double TiffBlockReader::BrightestSample(size_t block) const {
  return cv::norm(Samples(block, 1, {{}, Image().AreaOf(block).size()}), cv::NORM_INF);
}

}  // namespace cdscore
