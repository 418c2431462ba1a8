#include "cdscore/dataset/stain_variation.h"

#include "cdscore/dataset/texture.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

cv::Vec3f Between(cv::Vec3f a, cv::Vec3f b, Random& random) {
  return cv::normalize(a + (b - a) * random.Uniform());
}

cv::Vec3f Jittered(cv::Vec3f vector, double deviation, Random& random) {
  for (float& part : vector.val) part += static_cast<float>(random.Normal(deviation));
  return vector;
}

// Most labs are near the usual strength, and a few are `furthest` times off.
double RandomStrength(double furthest, Random& random) {
  const double spread = random.Chance(0.5) ? furthest : 1.3;
  return random.LogUniform(1 / spread, spread);
}

cv::Vec3f RandomChromogen(Random& random) {
  const double kind = random.Uniform();
  if (kind < 0.15) {
    const cv::Vec3f black = Between({0.40F, 0.58F, 0.70F}, {0.53F, 0.58F, 0.62F}, random);
    return black * random.LogUniform(0.9, 2.1);
  }
  if (kind < 0.23) {
    const cv::Vec3f red = Between({0.22F, 0.68F, 0.70F}, {0.08F, 0.92F, 0.36F}, random);
    return Jittered(red, 0.03, random) * RandomStrength(1.8, random);
  }
  const cv::Vec3f brown = Between({0.22F, 0.52F, 0.82F}, {0.33F, 0.63F, 0.70F}, random);
  return Jittered(brown, 0.02, random) * random.LogUniform(0.35, 2.4);
}

// Chromogen that sticks to the tissue where there is no marker.
void AddBackground(cv::Mat_<cv::Vec3f> density, cv::Vec3f chromogen, Random& random) {
  const cv::Vec3f background = cv::normalize(chromogen) * random.Uniform(0.03, 0.45);
  // It covers the gaps in some sections, and follows the protein in others.
  const auto saturation = static_cast<float>(random.LogUniform(0.02, 0.3));
  const auto unevenness = static_cast<float>(random.Uniform(0, 0.3));
  const cv::Mat_<float> clouds = Texture(Grain::kBroad, density.size(), random);
  for (int y = 0; y < density.rows; ++y) {
    for (int x = 0; x < density.cols; ++x) {
      const float cover = std::clamp(density(y, x)[1] / saturation, 0.F, 1.F);
      density(y, x) += background * cover * std::max(1 + unevenness * clouds(y, x), 0.F);
    }
  }
}

}  // namespace

cv::Vec3f RandomHaematoxylin(Random& random) {
  return Between({0.82F, 0.53F, 0.17F}, {0.62F, 0.65F, 0.44F}, random);
}

cv::Vec3f RandomDab(Random& random) {
  return Between({0.25F, 0.50F, 0.83F}, {0.47F, 0.62F, 0.62F}, random);
}

void VaryHe(cv::Mat& density, Random& random) {
  const auto varied = [&](cv::Vec3f vector, double spread) {
    const cv::Vec3f hue = Jittered(vector, 0.06, random);
    return hue * random.LogUniform(1 / spread, spread);
  };
  const cv::Vec3f blue = varied(kHaematoxylin, 1.5);
  const cv::Matx33f mixing = MixingMatrix(blue, varied(kEosin, 1.45));
  const auto rest = static_cast<float>(random.Uniform(0.5, 1.3));
  cv::transform(
      density, density,
      mixing * cv::Matx33f::diag({1, 1, rest}) * MixingMatrix(kHaematoxylin, kEosin).inv());
}

void VaryIhc(cv::Mat& density, Random& random) {
  const cv::Matx33f mixing = MixingMatrix(kHaematoxylin, kDab);
  const cv::Matx33f unmixing = mixing.inv();
  const cv::Vec3f hue = Jittered(kHaematoxylin, 0.04, random);
  const cv::Vec3f blue = hue * RandomStrength(2.1, random);
  const cv::Vec3f chromogen = RandomChromogen(random);
  const cv::Vec3f rest = cv::Vec3f(mixing.col(2).val) * random.Uniform(0.5, 1.25);
  // A counterstain bluer than the standard unmixes to negative DAB, which is no chromogen.
  const cv::Vec3f lacking = kDab * random.Uniform(0.3, 1.2);
  for (cv::Vec3f& pixel : cv::Mat_<cv::Vec3f>(density)) {
    const cv::Vec3f amounts = unmixing * pixel;
    pixel =
        amounts[0] * blue + amounts[1] * (amounts[1] > 0 ? chromogen : lacking) + amounts[2] * rest;
  }
  if (random.Chance(0.22)) AddBackground(density, chromogen, random);
}

}  // namespace cdscore
