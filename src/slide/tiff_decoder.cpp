#include "cdscore/slide/tiff_decoder.h"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "cdscore/core/format.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/jpeg2000.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/image_decoder.h"
#include "cdscore/slide/tiff_file.h"

namespace cdscore {
namespace {

// A level's size is rounded, so the ratio of sizes only comes near the true, whole factor.
double Downsample(cv::Size full, cv::Size level) {
  const double ratio = (1.0 * full.width / level.width + 1.0 * full.height / level.height) / 2;
  const double whole = std::round(ratio);
  return std::abs(full.width / whole - level.width) <= 1 ? whole : ratio;
}

class TiledTiffDecoder : public Decoder {
 public:
  TiledTiffDecoder(const fs::path& path, std::vector<TiffImage> pyramid)
      : path_(path), file_(path), pyramid_(std::move(pyramid)) {
    for (const TiffImage& image : pyramid_) {
      const bool is_direct = image.stream != TiffImage::kOther;
      if (!is_direct && !image.decodable) continue;
      const double downsample = Downsample(pyramid_[0].size, image.size);
      while (!levels_.empty() && levels_.back().downsample >= downsample) {
        levels_.pop_back();
        sources_.pop_back();
      }
      for (int shrink = 1; shrink <= (is_direct ? 8 : 1); shrink *= 2) {
        if (image.tile.width % shrink != 0 || image.tile.height % shrink != 0) break;
        levels_.push_back({downsample * shrink,
                           (image.size + cv::Size(shrink - 1, shrink - 1)) / shrink,
                           image.tile / shrink});
        sources_.push_back({&image, shrink});
      }
    }
  }

  void Read(int level, cv::Rect area, cv::Mat rgb) const override {
    const auto& [downsample, size, block, sharp] = levels_[level];
    const int columns = (size.width + block.width - 1) / block.width;
    for (int row = area.y / block.height; row * block.height < area.br().y; ++row) {
      for (int column = area.x / block.width; column * block.width < area.br().x; ++column) {
        const cv::Rect tile({column * block.width, row * block.height}, block);
        const cv::Rect part = tile & area;
        try {
          ReadTile(sources_[level], static_cast<size_t>(row) * columns + column, tile.tl(), part,
                   rgb(part - area.tl()));
        } catch (const Error& error) {
          throw DamagedAt(path_, cv::Point2d(tile.tl()) * downsample, error.what());
        }
      }
    }
  }

 private:
  struct Source {
    const TiffImage* image;
    int shrink;
  };

  void ReadTile(Source source, size_t index, cv::Point corner, cv::Rect part, cv::Mat rgb) const {
    const TiffImage& image = *source.image;
    if (image.byte_counts.at(index) == 0) {  // scanners leave out tiles of bare glass
      rgb = kWhite;
    } else if (image.stream != TiffImage::kOther) {
      std::string bytes(image.byte_counts[index], '\0');
      file_.Read(image.offsets[index], bytes);
      if (image.stream == TiffImage::kJpeg) {
        DecodeJpegPart({bytes, image.jpeg_tables, image.tagged_rgb, source.shrink},
                       part.tl() - corner, rgb);
      } else {
        DecodeJpeg2000({bytes, image.tile, image.stream == TiffImage::kJpeg2000Ycbcr},
                       source.shrink)(part - corner)
            .copyTo(rgb);
      }
    } else {
      std::unique_ptr<TiffFile>& tiff = libtiff_.local();
      if (!tiff) tiff = std::make_unique<TiffFile>(path_);
      tiff->Read(image, part, rgb);
    }
  }

  fs::path path_;
  InputFile file_;
  std::vector<TiffImage> pyramid_;
  std::vector<Source> sources_;  // one for each level
  mutable tbb::enumerable_thread_specific<std::unique_ptr<TiffFile>> libtiff_;
};

OpenedSlide OpenStriped(const fs::path& path, TiffFile& tiff, const TiffImage& image) {
  try {
    RequireFitsInMemory(image.size.width, image.size.height);
    cv::Mat rgb(image.size, CV_8UC3);
    tiff.Read(image, {{}, image.size}, rgb);
    return OpenPixels(rgb, "");
  } catch (const Error& error) {
    throw Error(path,
                Format("cannot be decoded ({}); export it again, as a tiled TIFF if it is large",
                       error.what()));
  }
}

}  // namespace

std::optional<OpenedSlide> OpenTiff(const fs::path& path) {
  TiffFile tiff(path);
  std::vector<TiffImage> pyramid = tiff.Pyramid();
  const TiffImage& full = pyramid[0];
  if (!full.colour) {
    throw Error(path, "holds greyscale or fluorescence channels; give a brightfield RGB scan");
  }
  if (full.stream == TiffImage::kOther && !full.decodable) return std::nullopt;
  SlideInfo info{tiff.IsOme() ? "ome-tiff" : "tiff", full.size, {{}, full.size}, tiff.PixelSize()};
  if (full.tile.empty()) return OpenedSlide{info, OpenStriped(path, tiff, full).decoder};
  return OpenedSlide{info, std::make_unique<TiledTiffDecoder>(path, std::move(pyramid))};
}

}  // namespace cdscore
