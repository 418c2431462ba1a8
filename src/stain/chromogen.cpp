#include "cdscore/stain/chromogen.h"

#include <algorithm>
#include <memory>

#include "cdscore/core/quantile.h"
#include "cdscore/stain/optical_density.h"

#include <cmath>

namespace cdscore {
namespace {

const cv::Vec3f kFastRed{0.10F, 0.88F, 0.46F};

constexpr double kUsualDabRedness = -0.15;
constexpr double kUsualRedness = 0.6;  // between AEC and Fast Red

// What to add to a pixel, for each cube of 4 x 4 x 4 colours. Adding keeps the pixel's own detail.
class ShiftTable {
 public:
  explicit ShiftTable(const std::function<cv::Vec3f(cv::Vec3b)>& recoloured)
      : shifts_(size_t{kSide} * kSide * kSide) {
    for (int i = 0; i < std::ssize(shifts_); ++i) {
      const cv::Vec3b middle =
          cv::Vec3i(i / kSide / kSide, i / kSide % kSide, i % kSide) * 4 + cv::Vec3i::all(2);
      shifts_[i] = recoloured(middle) - cv::Vec3f(middle);
    }
  }

  void Apply(cv::Mat_<cv::Vec3b> rgb) const {
    for (int y = 0; y < rgb.rows; ++y) {
      for (cv::Vec3b* pixel = rgb[y]; pixel != rgb[y] + rgb.cols; ++pixel) {
        const auto [red, green, blue] = pixel->val;
        *pixel = cv::Vec3s(*pixel) + shifts_[(red / 4 * kSide + green / 4) * kSide + blue / 4];
      }
    }
  }

 private:
  static constexpr int kSide = 64;
  std::vector<cv::Vec3s> shifts_;
};

// The share of a pixel's chromogen that is red. Noise in the hue leaves no ghost of the other one.
float RedShare(const StainAmounts& amounts, const Chromogens& seen) {
  constexpr double kNoise = 0.25;
  const Chromogens both = seen.Both();
  const double dab = both.dab.value_or(0);
  const double between = (amounts.Redness() - dab) / (both.red.value_or(1) - dab);
  return static_cast<float>(std::clamp((between - kNoise) / (1 - 2 * kNoise), 0.0, 1.0));
}

}  // namespace

std::string Name(Chromogen chromogen) { return chromogen == Chromogen::kRed ? "red" : "dab"; }
std::vector<std::string> ChromogenNames() { return {"dab", "red", "aec", "fast-red"}; }
Chromogen ChromogenNamed(const std::string& name) {
  return name == "dab" ? Chromogen::kDab : Chromogen::kRed;
}

StainAmounts StainAmounts::Of(cv::Vec3f density) {
  static const cv::Matx33f kUnmixing =
      cv::Matx33f(kHaematoxylin[0], kDab[0], kFastRed[0], kHaematoxylin[1], kDab[1], kFastRed[1],
                  kHaematoxylin[2], kDab[2], kFastRed[2])
          .inv();
  const cv::Vec3f amounts = kUnmixing * density;
  return {amounts[0], amounts[1], amounts[2]};
}

Chromogens Chromogens::Among(const std::vector<double>& rednesses, size_t tissue_pixels) {
  constexpr double kMinRed = 0.25;
  // One chromogen's hue spreads less than this.
  constexpr double kMinGap = 0.45;
  const std::optional<double> main = Quantile(rednesses, 0.5);
  // Less than this may be dirt.
  const size_t fewest = std::max<size_t>(tissue_pixels / 2000, 3);
  if (!main || rednesses.size() < fewest) return {};
  const bool is_red = *main > kMinRed;
  std::vector<double> others;
  std::ranges::copy_if(rednesses, std::back_inserter(others), [&](double redness) {
    return is_red ? redness < std::min(*main - kMinGap, kMinRed)
                  : redness > std::max(*main + kMinGap, kMinRed);
  });
  std::optional<double> second;
  if (others.size() >= std::max({fewest, rednesses.size() / 50, size_t{10}}))
    second = Quantile(others, 0.5);
  return is_red ? Chromogens{second, main} : Chromogens{main, second};
}

Chromogens Chromogens::Both() const {
  return {dab.value_or(kUsualDabRedness), red.value_or(kUsualRedness)};
}

std::function<void(const cv::Mat& rgb)> MarkerAsDab(const Chromogens& seen, Chromogen marker,
                                                    cv::Vec3b glass) {
  if (marker == Chromogen::kDab && !seen.red) return {};
  // Between the textbook's DAB and real DAB, so that AEC and Fast Red err to either side.
  const cv::Vec3f usual_dab = kDab + kUsualDabRedness / 3 * (kFastRed - kDab);
  const auto recoloured = [&](cv::Vec3b pixel) {
    // A nucleus under the other chromogen stays a nucleus.
    constexpr float kAsCounterstain = 0.25F;
    cv::Vec3f density = DensityOf(pixel, glass);
    const StainAmounts amounts = StainAmounts::Of(density);
    const float chromogen = amounts.AnyChromogen();
    if (chromogen > 0) {
      const float red = marker == Chromogen::kRed && !seen.dab ? 1 : RedShare(amounts, seen);
      const float kept = marker == Chromogen::kRed ? red : 1 - red;
      const float counterstain = amounts.haematoxylin + kAsCounterstain * (1 - kept) * chromogen;
      density = counterstain * kHaematoxylin + kept * chromogen * usual_dab;
    }
    cv::Vec3f light;
    for (int i = 0; i < 3; ++i)
      light[i] = std::min(static_cast<float>(glass[i] + 1) * std::exp(-density[i]) - 1, 255.F);
    return light;
  };
  return
      [table = std::make_shared<ShiftTable>(recoloured)](const cv::Mat& rgb) { table->Apply(rgb); };
}

}  // namespace cdscore
