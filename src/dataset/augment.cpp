#include "cdscore/dataset/augment.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/restain.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/slide/image_codecs.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

Sample Warp(const Sample& source, int side, Random& random) {
  const double scale = random.LogUniform(0.86, 1.16);
  const double angle =
      std::numbers::pi / 2 * (random.Chance(0.4) ? random.Uniform(0, 4) : random.Below(4));
  const double mirror = random.Chance(0.5) ? -1 : 1;
  // Crops reach a little over the edge, where a slide's tiles are white too.
  const auto somewhere = [&](int length) {
    const double play = std::max(length / 2.0 - 0.4 * side, 0.12 * side);
    return length / 2.0 + random.Uniform(-play, play);
  };
  cv::Vec2d centre{somewhere(source.rgb.cols), somewhere(source.rgb.rows)};
  // An overview with a mask is mostly blanked glass, which teaches nothing.
  const auto is_blank = [&](cv::Point pixel) {
    return cv::Rect({}, source.mask.size()).contains(pixel) &&
           source.rgb.at<cv::Vec3b>(pixel) == cv::Vec3b::all(255);
  };
  for (int tries = 0; tries < 3 && is_blank(cv::Point2d(centre)); ++tries)
    centre = {somewhere(source.rgb.cols), somewhere(source.rgb.rows)};
  const cv::Matx22d turn = scale * cv::Matx22d(mirror * std::cos(angle), -std::sin(angle),
                                               mirror * std::sin(angle), std::cos(angle));
  const cv::Vec2d shift = cv::Vec2d::all(side / 2.0) - turn * centre;
  // OpenCV puts whole numbers on pixel centres, and we on their corners.
  const cv::Vec2d half = cv::Vec2d::all(0.5);
  const cv::Vec2d pixel_shift = shift + turn * half - half;
  const cv::Matx23d warp(turn(0, 0), turn(0, 1), pixel_shift[0], turn(1, 0), turn(1, 1),
                         pixel_shift[1]);

  Sample crop{.complete = source.complete};
  cv::warpAffine(source.rgb, crop.rgb, warp, {side, side}, cv::INTER_CUBIC, cv::BORDER_CONSTANT,
                 cv::Scalar::all(255));
  if (!source.annotated.empty()) {
    cv::warpAffine(source.annotated, crop.annotated, warp, {side, side}, cv::INTER_NEAREST);
  }
  if (!source.mask.empty()) cv::warpAffine(source.mask, crop.mask, warp, {side, side});
  const Box reach = Box{{0, 0}, {1.0 * side, 1.0 * side}}.Grown(10);
  for (Label label : source.labels) {
    const cv::Vec2d moved = turn * cv::Vec2d(label.centre.x, label.centre.y) + shift;
    label.centre = {moved[0], moved[1]};
    if (!reach.Contains(label.centre)) continue;
    // The box of the ellipse that filled the old box.
    const cv::Vec2d size(label.width, label.height);
    label.width = static_cast<float>(std::hypot(turn(0, 0) * size[0], turn(0, 1) * size[1]));
    label.height = static_cast<float>(std::hypot(turn(1, 0) * size[0], turn(1, 1) * size[1]));
    crop.labels.push_back(label);
  }
  return crop;
}

// Black pigment in grains, marking ink in strands, or grey dust out of focus. Cells that it hides
// become doubtful.
void AddDirt(cv::Mat& density, std::vector<Label>& labels, Random& random) {
  const cv::Size size = density.size();
  const double kind = random.Uniform();
  const bool dust = kind < 0.2;
  cv::Mat noise = 0.8 * Texture(Grain::kBroad, size, random);
  if (kind > 0.6) {
    noise += 2.2 - 2.5 * cv::abs(Texture(Grain::kMedium, size, random));
  } else {
    noise += 0.8 * Texture(Grain::kMedium, size, random);
  }
  const double graininess = dust ? 0.2 : random.Uniform(0.15, 0.7);
  noise += graininess * Texture(Grain::kFine, size, random);
  const double level = random.Uniform(dust ? 1.8 : 1.1, 2.6);
  const double darkness = dust ? random.Uniform(0.2, 1) : random.Uniform(1, 3);
  cv::Mat dirt = cv::min(cv::max((noise - level) * random.Uniform(1, 4), 0), 1) * darkness;
  cv::GaussianBlur(dirt, dirt, {}, dust ? random.Uniform(0.6, 2) : 0.6);
  for (Label& label : labels) {
    const cv::Point at(cvFloor(label.centre.x), cvFloor(label.centre.y));
    if (cv::Rect({}, size).contains(at) && dirt.at<float>(at) > 1) label.certain = false;
  }
  const auto warmth = static_cast<float>(random.Uniform(-0.03, 0.14));
  cv::transform(dirt, dirt, cv::Matx31f(1, 1 + warmth / 3, 1 + warmth));
  density += dirt;
}

cv::Mat Scan(const cv::Mat& density, Random& random) {
  cv::Mat light = ToTransmission(density);
  const double focus = random.Uniform();
  if (focus < 0.3) {
    cv::GaussianBlur(light, light, {},
                     focus < 0.07 ? random.Uniform(1, 1.9) : random.Uniform(0.3, 1));
  } else if (focus < 0.6) {
    const double sharpening = random.Uniform(0.3, 1.2);
    cv::Mat blurred;
    cv::GaussianBlur(light, blurred, {5, 5}, 1);
    cv::addWeighted(light, 1 + sharpening, blurred, -sharpening, 0, light);
  }
  cv::Mat noise;
  cv::cvtColor(Texture(Grain::kWhite, light.size(), random), noise, cv::COLOR_GRAY2RGB);
  cv::scaleAdd(noise, random.Uniform(0, 0.018), light, light);
  const double lamp = 255 * random.Uniform(0.92, 1.04);
  cv::Matx33f balance;
  for (int i = 0; i < 3; ++i) balance(i, i) = static_cast<float>(lamp * random.Uniform(0.97, 1.03));
  cv::transform(light, light, balance);
  cv::Mat rgb;
  light.convertTo(rgb, CV_8U);
  return random.Chance(0.2) ? DecodeJpeg(EncodeJpeg(rgb, 55 + random.Below(40))) : rgb;
}

}  // namespace

void VaryStains(cv::Mat& density, Stain stain, Random& random) {
  const cv::Vec3f second = stain == Stain::kHe ? kEosin : kDab;
  const auto varied = [&](cv::Vec3f vector, double spread) {
    for (int i = 0; i < 3; ++i) vector[i] += static_cast<float>(random.Normal(0.06));
    return vector * random.LogUniform(1 / spread, spread);
  };
  const cv::Vec3f blue = varied(kHaematoxylin, 1.5);
  const cv::Matx33f mixing = MixingMatrix(blue, varied(second, 1.45));
  const auto rest = static_cast<float>(random.Uniform(0.5, 1.3));
  cv::transform(
      density, density,
      mixing * cv::Matx33f::diag({1, 1, rest}) * MixingMatrix(kHaematoxylin, second).inv());
}

Sample RandomCrop(const Sample& source, const Augmentation& augmentation, Random& random) {
  Sample crop = Warp(source, augmentation.side, random);
  cv::Mat density = ToOpticalDensity(crop.rgb);
  if (augmentation.restain) {
    density = RestainAsIhc(density, crop.labels, random);
  } else if (!augmentation.normalised) {
    VaryStains(density, augmentation.stain, random);
  }
  if (random.Chance(0.14)) AddDirt(density, crop.labels, random);
  crop.rgb = Scan(density, random);
  return crop;
}

}  // namespace cdscore
