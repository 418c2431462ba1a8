#include "cdscore/dataset/augment.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/restain.h"
#include "cdscore/dataset/stain_variation.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

// Where a crop lies in its source, and how it is turned.
struct Placement {
  cv::Vec2d centre;
  double scale = 1;
  double angle = 0;
  bool mirrored = false;
};

cv::Vec2d RandomCentre(const Sample& source, int side, Random& random) {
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
  return centre;
}

Placement RandomPlacement(const Sample& source, int side, Random& random) {
  Placement placement;
  placement.scale = random.LogUniform(0.86, 1.16);
  placement.angle =
      std::numbers::pi / 2 * (random.Chance(0.4) ? random.Uniform(0, 4) : random.Below(4));
  placement.mirrored = random.Chance(0.5);
  placement.centre = RandomCentre(source, side, random);
  return placement;
}

Sample Warp(const Sample& source, int side, const Placement& placement,
            int border = cv::BORDER_CONSTANT) {
  const auto& [centre, scale, angle, mirrored] = placement;
  const double mirror = mirrored ? -1 : 1;
  const cv::Matx22d turn = scale * cv::Matx22d(mirror * std::cos(angle), -std::sin(angle),
                                               mirror * std::sin(angle), std::cos(angle));
  const cv::Vec2d shift = cv::Vec2d::all(side / 2.0) - turn * centre;
  // OpenCV puts whole numbers on pixel centres, and we on their corners.
  const cv::Vec2d half = cv::Vec2d::all(0.5);
  const cv::Vec2d pixel_shift = shift + turn * half - half;
  const cv::Matx23d warp(turn(0, 0), turn(0, 1), pixel_shift[0], turn(1, 0), turn(1, 1),
                         pixel_shift[1]);

  Sample crop{
      .complete = source.complete, .immune_marker = source.immune_marker, .glass = source.glass};
  cv::warpAffine(source.rgb, crop.rgb, warp, {side, side}, cv::INTER_CUBIC, border,
                 cv::Scalar::all(255));
  if (!source.annotated.empty()) {
    cv::warpAffine(source.annotated, crop.annotated, warp, {side, side}, cv::INTER_NEAREST, border);
  }
  if (!source.mask.empty())
    cv::warpAffine(source.mask, crop.mask, warp, {side, side}, cv::INTER_LINEAR, border);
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

void VaryFocus(cv::Mat& light, Random& random) {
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
}

// Scanners and cameras differ in saturation and in how soon they turn dark into black.
void VaryTone(cv::Mat& light, Random& random) {
  const auto saturation = static_cast<float>(random.LogUniform(0.55, 1.6));
  const cv::Matx33f to_grey = cv::Matx31f::ones() * cv::Matx13f(0.3F, 0.59F, 0.11F);
  cv::transform(light, light, saturation * cv::Matx33f::eye() + (1 - saturation) * to_grey);
  const double black = random.Chance(0.5) ? random.Uniform(-0.1, 0.25) : 0;
  light.convertTo(light, CV_32F, 1 / (1 - black), -black / (1 - black));
}

// With `any_camera`, as far from a good scanner as a microscope's camera may be.
cv::Mat Scan(const cv::Mat& density, bool any_camera, Random& random) {
  const double gamma = any_camera ? random.LogUniform(0.62, 1.75) : 1;
  cv::Mat light = ToTransmission(density * gamma);
  VaryFocus(light, random);
  if (any_camera) VaryTone(light, random);
  cv::Mat noise;
  cv::cvtColor(Texture(Grain::kWhite, light.size(), random), noise, cv::COLOR_GRAY2RGB);
  cv::scaleAdd(noise, random.Uniform(0, 0.018), light, light);
  // Slides are balanced by their glass, so this is only what an uneven lamp or a region without
  // glass leaves over.
  const double lamp = 255 * random.Uniform(any_camera ? 0.84 : 0.94, 1.05);
  const double cast = any_camera ? 0.06 : 0.03;
  cv::Matx33f balance;
  for (int i = 0; i < 3; ++i)
    balance(i, i) = static_cast<float>(lamp * random.Uniform(1 - cast, 1 + cast));
  cv::transform(light, light, balance);
  cv::Mat rgb;
  light.convertTo(rgb, CV_8U);
  return random.Chance(0.42) ? DecodeJpeg(EncodeJpeg(rgb, 55 + random.Below(40))) : rgb;
}

// Gives a crop the look of another lab.
void Vary(Sample& crop, const Augmentation& augmentation, Random& random) {
  cv::Mat density = ToOpticalDensity(crop.rgb);
  const bool ihc = augmentation.stain == Stain::kIhc;
  if (ihc) {
    if (random.Chance(0.8)) VaryIhc(density, random);
  } else if (!augmentation.normalised) {
    VaryHe(density, random);
  }
  const bool any_camera = ihc && random.Chance(0.4);
  crop.rgb = Scan(density, any_camera, random);
}

// A crop in the stain that the network is for.
Sample Cut(const Sample& source, int side, const Placement& placement,
           const Augmentation& augmentation, Random& random) {
  Sample crop = Warp(source, side, placement);
  // Gaps are a little darker than bare glass, so on a whole slide the crop would be less bright.
  const bool warm = crop.glass[2] < crop.glass[0] - 10;
  if (warm || random.Chance(0.5)) Balance(crop.rgb, crop.glass);
  const bool is_dirty = random.Chance(0.1);
  const bool has_brown_nuclei = augmentation.brown_nuclei && random.Chance(0.25);
  if (!augmentation.restain && !has_brown_nuclei && !is_dirty) return crop;
  cv::Mat density = ToOpticalDensity(crop.rgb);
  if (augmentation.restain) density = RestainAsIhc(density, crop.labels, random);
  if (has_brown_nuclei) PaintBrownNuclei(density, crop.labels, random);
  if (is_dirty) AddDirt(density, crop.labels, random);
  ToTransmission(density).convertTo(crop.rgb, CV_8U, 255);
  return crop;
}

}  // namespace

Sample RandomCrop(const Sample& source, const Augmentation& augmentation, Random& random) {
  const Placement placement = RandomPlacement(source, augmentation.side, random);
  Sample crop = Cut(source, augmentation.side, placement, augmentation, random);
  Vary(crop, augmentation, random);
  return crop;
}

std::array<Sample, 2> RandomTwins(const Sample& source, const Augmentation& augmentation,
                                  Random& random) {
  constexpr double kWidestZoom = 1.25;
  const int side = augmentation.side;
  // Whole pixels and no zoom, so that most twins are interpolated only once.
  Placement placement = RandomPlacement(source, side, random);
  placement.centre = cv::Vec2i(placement.centre);
  placement.scale = 1;
  const Sample place = Cut(source, side + side / 4, placement, augmentation, random);

  // Twins that differ in one way only show that difference most clearly.
  const double kind = random.Uniform();
  const bool same_zoom = kind < 0.55;
  const bool same_lab = kind > 0.7;
  std::array<double, 2> zooms{};
  for (double& zoom : zooms) zoom = random.LogUniform(1 / kWidestZoom, kWidestZoom);
  if (same_zoom) zooms[1] = zooms[0];
  const auto lab = static_cast<int64_t>(random.Next());
  std::array<Sample, 2> twins;
  for (int i = 0; i < 2; ++i) {
    twins[i] = Warp(place, side, {cv::Vec2d::all(place.rgb.cols / 2.0), zooms[i]});
    Random looks{lab, same_lab ? 0 : i};
    Vary(twins[i], augmentation, looks);
    const int border = cvRound(side * (1 - zooms[i] / std::ranges::max(zooms)) / 2);
    twins[i].in_twin = cv::Mat::zeros(side, side, CV_8U);
    twins[i].in_twin({border, border, side - 2 * border, side - 2 * border}) = 255;
  }
  return twins;
}

Sample RandomTissueCrop(const Sample& source, const Augmentation& augmentation, Random& random) {
  // Many sources are smaller than a crop, and a white rim around them would give their class away.
  Sample crop = Warp(source, augmentation.side, RandomPlacement(source, augmentation.side, random),
                     random.Chance(0.85) ? cv::BORDER_REFLECT : cv::BORDER_CONSTANT);
  const cv::Scalar colour = cv::mean(crop.rgb);
  const bool is_grey = std::abs(colour[0] - colour[2]) + std::abs(colour[0] - colour[1]) < 1;
  if (random.Chance(0.7)) Balance(crop.rgb, crop.glass);
  if (augmentation.restain)
    ToTransmission(RestainTissueAsIhc(ToOpticalDensity(crop.rgb), crop, random))
        .convertTo(crop.rgb, CV_8U, 255);
  Vary(crop, augmentation, random);
  if (is_grey || random.Chance(0.1)) {
    cv::cvtColor(crop.rgb, crop.rgb, cv::COLOR_RGB2GRAY);
    cv::cvtColor(crop.rgb, crop.rgb, cv::COLOR_GRAY2RGB);
    ToTransmission(ToOpticalDensity(crop.rgb) * random.LogUniform(0.45, 2.2))
        .convertTo(crop.rgb, CV_8U, 255);
  }
  return crop;
}

}  // namespace cdscore
