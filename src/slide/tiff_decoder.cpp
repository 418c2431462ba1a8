#include "cdscore/slide/tiff_decoder.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/random.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/jpeg2000.h"
#include "cdscore/image/mask.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/image_decoder.h"
#include "cdscore/slide/tiff_blocks.h"
#include "cdscore/slide/tiff_contents.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

// A level's size is rounded, so the ratio of sizes only comes near the true, whole factor.
double Downsample(cv::Size full, cv::Size level) {
  const double ratio = (1.0 * full.width / level.width + 1.0 * full.height / level.height) / 2;
  const double whole = std::round(ratio);
  return std::abs(full.width / whole - level.width) <= 1 ? whole : ratio;
}

// Spread evenly over the stored blocks.
std::vector<size_t> SpreadBlocks(const TiffImage& image, size_t count) {
  std::vector<size_t> blocks;
  for (int i = 0; i < image.Blocks().area(); ++i) {
    if (image.byte_counts[i] > 0) blocks.push_back(i);
  }
  Random{0}.Shuffle(blocks);
  blocks.resize(std::min(count, blocks.size()));
  return blocks;
}

class TiffDecoder : public Decoder {
 public:
  TiffDecoder(fs::path path, const TiffPyramid& pyramid, TiffDialect dialect)
      : path_(std::move(path)) {
    for (const TiffLevel& level : pyramid) {
      RequireReadableColours(path_, level);
      if (!level[0].tiled) RequireFitsUntiled(level[0].size);
      const double downsample = Downsample(pyramid[0][0].size, level[0].size);
      const Stored* finer = stored_.empty() ? nullptr : &stored_.back();
      Stored& stored = stored_.emplace_back(level, dialect);
      stored.states = StatesOf(level[0], finer, dialect.is_aperio);
      AddLevels(stored, downsample);
    }
    if (stored_[0].blocks.IsDeep()) white_ = WhiteOf(stored_[0].blocks, dialect.significant_bits);
  }

  void Read(int level, cv::Rect area, cv::Mat rgb) const override {
    const auto [stored, shrink] = sources_[level];
    const cv::Size block = levels_[level].block;
    const int columns = stored->blocks.Image().Blocks().width;
    for (int row = area.y / block.height; row * block.height < area.br().y; ++row) {
      for (int column = area.x / block.width; column * block.width < area.br().x; ++column) {
        const size_t index = static_cast<size_t>(row) * columns + column;
        const cv::Rect tile({column * block.width, row * block.height}, block);
        const cv::Rect part = tile & area;
        cv::Mat pixels = rgb(part - area.tl());
        if (stored->states[index] == State::kBlank) {
          pixels = kWhite;
        } else if (stored->states[index] == State::kFromFiner) {
          FromFiner(level, tile)(part - tile.tl()).copyTo(pixels);
        } else {
          Decoding(cv::Point2d(tile.tl()) * levels_[level].downsample,
                   [&] { stored->blocks.Read(index, shrink, part - tile.tl(), white_, pixels); });
        }
      }
    }
  }

 private:
  enum class State : uint8_t { kStored, kBlank, kFromFiner };

  struct Stored {
    Stored(const TiffLevel& level, TiffDialect dialect) : blocks(level, dialect) {}

    TiffBlockReader blocks;
    std::vector<State> states;
  };

  struct Source {
    const Stored* stored;
    int shrink;
  };

  void RequireFitsUntiled(cv::Size size) const {
    try {
      RequireFitsInMemory(size.width, size.height);
    } catch (const Error& error) {
      throw Error(path_, Format("{}; export it as a tiled TIFF", error.what()));
    }
  }

  template <typename Decode>
  void Decoding(cv::Point2d place, Decode decode) const {
    try {
      decode();
    } catch (const Error& error) {
      throw DamagedAt(path_, place, error.what());
    }
  }

  // Scanners leave out tiles of bare glass. Aperio's encoder loses some, and then may corrupt the
  // coarser tiles over them.
  static std::vector<State> StatesOf(const TiffImage& image, const Stored* finer, bool is_aperio) {
    std::vector<State> states;
    for (int i = 0; i < image.Blocks().area(); ++i) {
      const bool is_empty = image.byte_counts[i] == 0;
      if (finer == nullptr || (!is_empty && !is_aperio)) {
        states.push_back(is_empty ? State::kBlank : State::kStored);
        continue;
      }
      const std::set<State> under = StatesUnder(image.AreaOf(i), image.size, *finer);
      if (under == std::set{State::kBlank}) {
        states.push_back(State::kBlank);
      } else {
        states.push_back(is_empty || under != std::set{State::kStored} ? State::kFromFiner
                                                                       : State::kStored);
      }
    }
    return states;
  }

  static std::set<State> StatesUnder(cv::Rect area, cv::Size size, const Stored& finer) {
    const TiffImage& image = finer.blocks.Image();
    const cv::Rect pixels =
        PixelsUnder(ToBox(area, Downsample(image.size, size))) & cv::Rect({}, image.size);
    std::set<State> states;
    for (int row = pixels.y / image.block.height; row * image.block.height < pixels.br().y; ++row) {
      for (int column = pixels.x / image.block.width; column * image.block.width < pixels.br().x;
           ++column)
        states.insert(finer.states[static_cast<size_t>(row) * image.Blocks().width + column]);
    }
    return states;
  }

  void AddLevels(const Stored& stored, double downsample) {
    const TiffImage& image = stored.blocks.Image();
    while (levels_.size() > 1 && levels_.back().downsample >= downsample) {
      levels_.pop_back();
      sources_.pop_back();
    }
    for (int shrink = 1; shrink <= (stored.blocks.CanShrink() ? 8 : 1); shrink *= 2) {
      if (image.block.width % shrink != 0 || image.block.height % shrink != 0) break;
      levels_.push_back({downsample * shrink,
                         (image.size + cv::Size(shrink - 1, shrink - 1)) / shrink,
                         image.block / shrink});
      sources_.push_back({&stored, shrink});
    }
  }

  cv::Mat FromFiner(int level, cv::Rect tile) const {
    const Level& finer = levels_[level - 1];
    tile &= cv::Rect({}, levels_[level].size);
    const cv::Rect area = PixelsUnder(ToBox(tile, levels_[level].downsample), finer.downsample) &
                          cv::Rect({}, finer.size);
    cv::Mat rgb(tile.size(), CV_8UC3, kWhite);
    if (area.empty()) return rgb;
    if (1.0 * area.width * area.height > kMaxUntiledPixels)
      throw DamagedAt(path_, area.tl(), "a coarse tile is missing");
    const cv::Mat fine(area.size(), CV_8UC3);
    Read(level - 1, area, fine);
    cv::resize(fine, rgb, rgb.size(), 0, 0, cv::INTER_AREA);
    return rgb;
  }

  // Cameras of 10 to 14 bits are stored in 16, often without saying so. A brightfield scan has
  // something near white everywhere.
  double WhiteOf(const TiffBlockReader& blocks, int significant_bits) const {
    double brightest = 0;
    for (const size_t block : SpreadBlocks(blocks.Image(), 32))
      Decoding(blocks.Image().AreaOf(block).tl(),
               [&] { brightest = std::max(brightest, blocks.BrightestSample(block)); });
    const double stated = std::exp2(std::clamp(significant_bits, 0, 16)) - 1;
    if (brightest <= stated && brightest > stated / 2) return stated;
    return std::max(std::exp2(std::ceil(std::log2(brightest + 1))) - 1, 255.0);
  }

  fs::path path_;
  std::deque<Stored> stored_;
  std::vector<Source> sources_;  // one for each level
  double white_ = 255;
};

// The blocks that take the most bytes hold the most tissue.
std::vector<cv::Rect> DetailedAreas(const TiffImage& image) {
  constexpr size_t kAreas = 16;
  constexpr int kMinRows = 64;
  std::vector<size_t> blocks = SpreadBlocks(image, SIZE_MAX);
  std::ranges::stable_sort(blocks, std::greater(),
                           [&](size_t block) { return image.byte_counts[block]; });
  std::vector<cv::Rect> areas;
  for (const size_t block : blocks | std::views::take(kAreas)) {
    cv::Rect area = image.AreaOf(block);
    area.height = std::max(area.height, kMinRows);
    areas.push_back(area & cv::Rect({}, image.size));
  }
  return areas;
}

size_t SharpestPlane(const fs::path& path, const TiffScan& scan) {
  if (scan.planes.size() == 1) return 0;
  const TiffImage& middle = scan.planes[scan.planes.size() / 2][0][0];
  const std::vector<cv::Rect> areas = DetailedAreas(middle);
  std::vector<double> detail;
  for (const TiffPyramid& plane : scan.planes) {
    if (plane[0][0].size != middle.size) throw CutShort(path, "its planes differ in size");
    const TiffDecoder decoder(path, {plane[0]}, scan.dialect);
    double& sum = detail.emplace_back();
    for (const cv::Rect area : areas) {
      const cv::Mat rgb(area.size(), CV_8UC3);
      decoder.Read(0, area, rgb);
      cv::Mat edges;
      cv::Laplacian(rgb, edges, CV_16S, 3);
      sum += cv::norm(edges, cv::NORM_L2SQR);
    }
  }
  return std::ranges::max_element(detail) - detail.begin();
}

}  // namespace

OpenedSlide OpenTiff(const fs::path& path, std::optional<int> scene) {
  const TiffScan scan = FindTiffScan(path, scene);
  const size_t plane = SharpestPlane(path, scan);
  const TiffImage& full = scan.planes[plane][0][0];
  SlideInfo info{.format = scan.format,
                 .size = full.size,
                 .bounds = {{}, full.size},
                 .pixel_size = scan.pixel_size,
                 .images = scan.images};
  if (scan.planes.size() > 1) info.plane = static_cast<int>(plane) + 1;
  for (int i = 0; scan.dialect.is_aperio && i < full.Blocks().area(); ++i) {
    if (full.byte_counts[i] == 0) info.empty_tiles.push_back(full.AreaOf(i));
  }
  auto decoder = std::make_unique<TiffDecoder>(path, scan.planes[plane], scan.dialect);
  if (full.tiled) return {info, std::move(decoder)};
  const cv::Mat rgb(full.size, CV_8UC3);
  decoder->Read(0, info.bounds, rgb);
  return {info, OpenPixels(rgb, "").decoder};
}

}  // namespace cdscore
