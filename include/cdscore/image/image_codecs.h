#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <string>
#include <string_view>

namespace cdscore {

// An image that is not tiled is held in memory whole.
inline constexpr int64_t kMaxUntiledPixels = int64_t{20'000} * 20'000;
void RequireFitsInMemory(int64_t width, int64_t height);

// Images are 8-bit RGB. Decoding throws an Error that names no file, also for a cut-off stream.
cv::Mat DecodeJpeg(std::string_view bytes);
cv::Mat DecodePng(std::string_view bytes);
// The values as stored, in 16 bits: palette indices, grey levels, or a pixel's largest colour.
cv::Mat DecodePngValues(std::string_view bytes);

std::string EncodeJpeg(const cv::Mat& rgb, int quality);
std::string EncodePng(const cv::Mat& rgb_or_grey);

// A JPEG stream inside a slide.
struct JpegBlock {
  std::string_view bytes;
  std::string_view tables;  // stored apart from the tiles, in a TIFF
  bool tagged_rgb = false;
  int shrink = 1;  // 1, 2, 4 or 8
};

// Decodes into `rgb` the part of the shrunk block that starts at `corner`. With one channel, it is
// grey.
void DecodeJpegPart(const JpegBlock& block, cv::Point corner, cv::Mat rgb);

// Lays premultiplied pixels with alpha last over `background`. `conversion` is the OpenCV code
// that takes their channel order to RGB.
void CompositePremultiplied(const cv::Mat& pixels, int conversion, cv::Vec3b background,
                            cv::Mat rgb);

}  // namespace cdscore
