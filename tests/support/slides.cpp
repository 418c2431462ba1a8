#include "support/slides.h"
#include "cdscore/annotation/write.h"
#include "cdscore/dataset/dataset.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {

SimulatedSlide PutSlide(const fs::path& path, double width_um, int seed, Mpp mpp) {
  const SimulatedSlide slide = Simulate({{width_um}, {0.75 * width_um}, mpp, seed});
  fs::create_directories(fs::absolute(path).parent_path());
  WriteTiff(path, slide.rgb, mpp, TiffCompression::kJpeg);
  return slide;
}

std::string PutPng(const fs::path& path, const cv::Mat& rgb) { return Put(path, EncodePng(rgb)); }

std::string PutRegions(const fs::path& path, const Regions& regions) {
  return Put(path, RegionsGeoJson(regions, {}, 0));
}

void CorruptTile(const fs::path& tiff, cv::Point place) {
  const TiffImage image = TiffFile(tiff).Images()[0];
  const int columns = (image.size.width + image.block.width - 1) / image.block.width;
  const int tile = place.y / image.block.height * columns + place.x / image.block.width;
  std::string bytes = ReadBytes(tiff);
  std::fill_n(&bytes[image.offsets[tile] + image.byte_counts[tile] / 2],
              image.byte_counts[tile] / 4, '\0');
  WriteFile(tiff, bytes);
}

cv::Mat RealMosaic(int columns, int rows) {
  constexpr int kSide = 267;
  std::vector<DatasetEntry> entries = ReadDataset(RealData("data/lysto"), {}, {}).entries;
  std::erase_if(entries, [](const DatasetEntry& entry) {
    return entry.split != "train" || entry.mpp != Mpp{0.24};
  });
  cv::Mat mosaic(rows * kSide, columns * kSide, CV_8UC3);
  for (int i = 0; i < rows * columns; ++i) {
    DecodeJpeg(ReadBytes(entries[i % entries.size()].image))
        .copyTo(mosaic({i % columns * kSide, i / columns * kSide, kSide, kSide}));
  }
  return mosaic;
}

Shape Rectangle(double left, double top, double right, double bottom) {
  return Shape(1, {Corners({{left, top}, {right, bottom}})});
}

Shape Disc(Point centre, double radius) {
  constexpr int kVertices = 4000;
  Shape disc(1);
  for (int i = 0; i < kVertices; ++i) {
    const double angle = 2 * std::numbers::pi * i / kVertices;
    disc[0].outline.push_back(centre + Point{std::cos(angle), std::sin(angle)} * radius);
  }
  return disc;
}

double MeanDifference(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(a, b, cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

std::vector<uint8_t> InvertedPattern() {
  std::vector<uint8_t> inverted;
  for (int i = 0; i < 64 * 96 * 3; ++i) {
    const auto [y, x, c] = std::array{i / (96 * 3), i / 3 % 96, i % 3};
    inverted.push_back(255 - (x * (3 + c) + y * y / 7 + 40 * c) % 256);
  }
  return inverted;
}

}  // namespace cdscore
