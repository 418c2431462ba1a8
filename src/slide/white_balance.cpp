#include "cdscore/slide/white_balance.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/quantile.h"

namespace cdscore {
namespace {

int Brightness(cv::Vec3b pixel) { return pixel[0] + pixel[1] + pixel[2]; }

}  // namespace

// Every pixel of a slide passes through here, and cv::LUT takes several times as long.
void Balance(const cv::Mat& rgb, cv::Vec3b glass) {
  if (glass == kStandardGlass) return;
  constexpr int kLanes = 16;
  constexpr int kPeriod = 3 * kLanes;
  // A value shifted by 7 bits, times a gain of 13, leaves 4 bits of fraction in the upper half.
  std::array<uint16_t, kPeriod> gains{};
  for (int i = 0; i < kPeriod; ++i)
    gains[i] = cv::saturate_cast<uint16_t>(8192.0 * kStandardGlass[i % 3] / glass[i % 3]);
  const auto scaled = [&](const uint8_t* values, int phase) {
    return cv::v_mul_hi(cv::v_shl<7>(cv::v_load_expand(values)), cv::v_load(&gains[phase]));
  };
  const int width = 3 * rgb.cols;
  for (int y = 0; y < rgb.rows; ++y) {
    uint8_t* row = rgb.data + y * rgb.step;
    int x = 0;
    for (; x + kPeriod <= width; x += kPeriod) {
      for (int phase = 0; phase < kPeriod; phase += kLanes) {
        uint8_t* values = row + x + phase;
        cv::v_store(values,
                    cv::v_rshr_pack<4>(scaled(values, phase), scaled(values + 8, phase + 8)));
      }
    }
    for (; x < width; ++x)
      row[x] = cv::saturate_cast<uint8_t>((row[x] * gains[x % 3] + 4096) >> 13);
  }
}

cv::Vec3b ColourAtBrightness(const std::vector<cv::Vec3b>& pixels, double share) {
  constexpr int kAlike = 4;
  std::array<size_t, 3 * 255 + 1> at_or_below{};
  for (const cv::Vec3b& pixel : pixels) ++at_or_below[Brightness(pixel)];
  std::partial_sum(at_or_below.begin(), at_or_below.end(), at_or_below.begin());
  const auto rank = static_cast<size_t>(share * static_cast<double>(pixels.size() - 1));
  const auto brightness = std::ranges::upper_bound(at_or_below, rank) - at_or_below.begin();
  std::array<std::vector<double>, 3> alike;
  for (const cv::Vec3b& pixel : pixels) {
    if (std::abs(Brightness(pixel) - brightness) > kAlike) continue;
    for (int colour = 0; colour < 3; ++colour) alike[colour].push_back(pixel[colour]);
  }
  const auto median = [&](int colour) { return Quantile(alike[colour], 0.5).value_or(0); };
  return cv::Vec3d(median(0), median(1), median(2));
}

cv::Vec3b ColourOfGaps(const std::vector<cv::Mat>& fields) {
  const cv::Vec3b unscanned = cv::Vec3b::all(255);
  std::vector<cv::Vec3b> pixels;
  for (const cv::Mat& field : fields) {
    cv::Mat_<cv::Vec3b> smooth;
    cv::blur(field, smooth, {3, 3});
    for (int y = 0; y < smooth.rows; y += 2) {
      for (int x = 0; x < smooth.cols; x += 2) {
        if (smooth(y, x) != unscanned) pixels.push_back(smooth(y, x));
      }
    }
  }
  if (pixels.empty()) return kStandardGlass;
  const cv::Vec3b colour = ColourAtBrightness(pixels, 0.995);
  const auto [least, most] = std::minmax({colour[0], colour[1], colour[2]});
  // What is both dark and coloured is a fold or a stain, and no lamp.
  const bool is_light = least >= 150 || (least >= 90 && least > 0.8 * most);
  return is_light ? colour : kStandardGlass;
}

}  // namespace cdscore
