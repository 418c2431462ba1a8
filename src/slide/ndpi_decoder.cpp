#include "cdscore/slide/ndpi_decoder.h"

#include <algorithm>
#include <memory>
#include <span>

#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

// Taller strips share colour between rows, so their pixels would depend on the area that is read.
constexpr int kStripRows = 8;
constexpr size_t kMarkerBytes = 2;

// Where the JPEG header states the height and the width.
size_t FindSizeField(const std::string& header) {
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(header[at]); };
  for (size_t at = kMarkerBytes; at + 9 <= header.size();
       at += kMarkerBytes + (byte(at + 2) << 8 | byte(at + 3))) {
    if (byte(at + 1) == 0xC0) return at + 5;
  }
  throw Error("no baseline frame");
}

class NdpiDecoder : public Decoder {
 public:
  NdpiDecoder(const fs::path& path, std::unique_ptr<Decoder> openslide,
              std::vector<NdpiImage> images)
      : file_(path), openslide_(std::move(openslide)), images_(std::move(images)) {
    levels_ = openslide_->Levels();
    for (const Level& level : levels_) sources_.push_back(SourceOf(level));
  }

  void Read(int level, cv::Rect area, cv::Mat rgb) const override {
    try {
      if (sources_[level].image != nullptr) {
        ReadDirectly(sources_[level], levels_[level], area, rgb);
        return;
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // Some scanners list wrong marker offsets. OpenSlide recovers from those, and reports damage.
    }
    openslide_->Read(level, area, rgb);
  }

 private:
  struct Source {
    const NdpiImage* image = nullptr;
    int shrink = 1;
  };

  Source SourceOf(const Level& level) const {
    for (int shrink = 1; shrink <= kStripRows; shrink *= 2) {
      const auto image = std::ranges::find(images_, level.size * shrink, &NdpiImage::size);
      if (image == images_.end()) continue;
      const int64_t strips = int64_t{level.size.width / level.block.width} *
                             ((image->size.height + kStripRows - 1) / kStripRows);
      const bool as_expected = level.block.height * shrink == kStripRows &&
                               level.size.width % level.block.width == 0 &&
                               std::ssize(image->strip_starts) == strips + 1;
      return as_expected ? Source{&*image, shrink} : Source();
    }
    return {};
  }

  void Append(std::string& jpeg, uint64_t from, uint64_t to) const {
    constexpr uint64_t kLargestStrip = 16 << 20;
    if (to < from + kMarkerBytes || to - from > kLargestStrip) throw Error("implausible strip");
    jpeg.resize(jpeg.size() + to - from);
    file_.Read(from, std::span(jpeg).last(to - from));
  }

  void ReadDirectly(Source source, const Level& level, cv::Rect area, const cv::Mat& rgb) const {
    const std::vector<uint64_t>& starts = source.image->strip_starts;
    const cv::Size block = level.block;
    const int first_row = area.y / block.height;
    const int rows = (area.br().y + block.height - 1) / block.height - first_row;
    std::string jpeg;
    Append(jpeg, source.image->start, starts[0]);
    const size_t header_size = jpeg.size();
    size_t field = FindSizeField(jpeg);
    for (const int pixels : {rows * kStripRows, block.width * source.shrink}) {
      jpeg[field++] = static_cast<char>(pixels >> 8);
      jpeg[field++] = static_cast<char>(pixels);
    }
    for (int column = area.x / block.width; column * block.width < area.br().x; ++column) {
      jpeg.resize(header_size);
      for (int row = 0; row < rows; ++row) {
        const size_t strip =
            static_cast<size_t>(first_row + row) * (level.size.width / block.width) + column;
        Append(jpeg, starts[strip], starts[strip + 1]);
        // Each strip ends in a marker; they must count from 0 in the new stream, and the last ends
        // it.
        const bool marked =
            jpeg[jpeg.size() - 2] == '\xFF' &&
            (strip + 2 == starts.size() || jpeg.back() == static_cast<char>(0xD0 + strip % 8));
        if (!marked) throw Error("no restart marker");
        jpeg.back() = static_cast<char>(row + 1 < rows ? 0xD0 + row % 8 : 0xD9);
      }
      const cv::Rect decoded(column * block.width, first_row * block.height, block.width,
                             rows * block.height);
      const cv::Rect part = decoded & area;
      DecodeJpegPart({.bytes = jpeg, .shrink = source.shrink}, part.tl() - decoded.tl(),
                     rgb(part - area.tl()));
    }
  }

  InputFile file_;
  std::unique_ptr<Decoder> openslide_;
  std::vector<NdpiImage> images_;
  std::vector<Source> sources_;  // one for each level
};

}  // namespace

std::unique_ptr<Decoder> AccelerateNdpi(const fs::path& path, std::unique_ptr<Decoder> openslide) {
  // Beyond 4 GB the format keeps the high bits of its offsets where libtiff does not look.
  if (fs::file_size(path) > UINT32_MAX) return openslide;
  std::vector<NdpiImage> images;
  try {
    images = TiffFile(path).NdpiImages();
  } catch (const Error&) {
    return openslide;
  }
  return std::make_unique<NdpiDecoder>(path, std::move(openslide), std::move(images));
}

}  // namespace cdscore
