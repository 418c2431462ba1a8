#include "cdscore/dataset/restain.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/stain_variation.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/stain/optical_density.h"

#include "cdscore/core/quantile.h"

namespace cdscore {
namespace {

// Lengths here are pixels of about 0.5 um.

double SampledQuantile(const cv::Mat_<float>& values, double share) {
  std::vector<double> some;
  for (int y = 0; y < values.rows; y += 3) {
    for (int x = 0; x < values.cols; x += 3) some.push_back(values(y, x));
  }
  return Quantile(std::move(some), share).value_or(0);
}

// A wobbling ring with some stain inside: a membrane in a thick section, or a nucleus.
struct Disc {
  double radius = 0;
  double thickness = 0;
  double filling = 0;
  double lopsidedness = 0;
  double stretch = 0;  // the deviation of its logarithm
  double strength = 0;
};

void Paint(cv::Mat_<float>& stain, const cv::Mat_<float>& wobble, Point centre, const Disc& disc,
           Random& random) {
  const double angle = random.Uniform(0, 2 * std::numbers::pi);
  const double stretch = std::exp(std::abs(random.Normal(disc.stretch)));
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const int reach = cvCeil((disc.radius + 2.5 * disc.thickness) * stretch);
  const cv::Rect near =
      cv::Rect(cvRound(centre.x) - reach, cvRound(centre.y) - reach, 2 * reach, 2 * reach) &
      cv::Rect({}, stain.size());
  for (int y = near.y; y < near.br().y; ++y) {
    for (int x = near.x; x < near.br().x; ++x) {
      const Point d = Point{x + 0.5, y + 0.5} - centre;
      const double along = (d.x * cosine + d.y * sine) / stretch;
      const double across = (d.y * cosine - d.x * sine) * stretch;
      const double distance = std::sqrt(along * along + across * across);
      const double off_rim =
          (distance + 0.4 * disc.thickness * wobble(y, x) - disc.radius) / disc.thickness;
      if (off_rim > 2.5) continue;
      const double rim = std::exp(-off_rim * off_rim);
      const double profile = off_rim < 0 ? std::lerp(disc.filling, 1.2, rim) : 1.2 * rim;
      const auto amount = static_cast<float>(
          disc.strength * profile * std::max(1 + disc.lopsidedness * along / (distance + 2), 0.1));
      stain(y, x) = std::max(stain(y, x), amount) + 0.3F * std::min(stain(y, x), amount);
    }
  }
}

cv::Mat Grainy(const cv::Mat& stain, double graininess, Random& random) {
  const cv::Mat fine = Texture(Grain::kFine, stain.size(), random);
  const cv::Mat grain =
      cv::max(1 + graininess * (fine + Texture(Grain::kMedium, stain.size(), random)), 0);
  cv::Mat grainy;
  cv::GaussianBlur(stain.mul(grain), grainy, {}, 0.6);
  return grainy;
}

// How the nuclei of a painted sheet look.
struct Sheet {
  CellClass type = CellClass::kImmune;
  double spacing = 0;
  double radius = 0;
  double filling = 0;

  static Sheet OfLymphocytes(Random& random) {
    const double spacing = random.Uniform(9.5, 14);
    const double radius = random.Uniform(3.8, std::min(0.55 * spacing, 5.8));
    return {CellClass::kImmune, spacing, radius, random.Uniform(0.75, 1.3)};
  }
  static Sheet OfTumor(Random& random) {
    const double radius = random.Uniform(7, 11);
    const double spacing = radius * random.Uniform(2, 3);
    return {CellClass::kTumor, spacing, radius, random.Uniform(0.45, 1.1)};
  }
};

// Replaces a part of the crop by a sheet of nuclei. No labelled set has lymphocytes as densely
// packed as a follicle does, and without these the model finds next to nothing there. Some sheets
// are tumor, or the painted look alone would mean lymphocyte.
void PaintSheet(cv::Mat& nuclei, std::vector<Label>& labels, Random& random) {
  const cv::Size size = nuclei.size();
  const double level = random.Uniform(-2, 0.3);
  const cv::Mat_<float> inside(Texture(Grain::kBroad, size, random) - level);
  const auto depth_at = [&](Point p) {
    return inside(std::clamp(cvFloor(p.y), 0, size.height - 1),
                  std::clamp(cvFloor(p.x), 0, size.width - 1));
  };
  std::erase_if(labels, [&](const Label& label) { return depth_at(label.centre) > 0; });
  cv::Mat blend;
  cv::Mat(inside > 0).convertTo(blend, CV_32F, 1.0 / 255);
  cv::GaussianBlur(blend, blend, {}, 2);

  const auto [type, spacing, radius, filling] =
      random.Chance(0.3) ? Sheet::OfTumor(random) : Sheet::OfLymphocytes(random);
  const double strength = random.LogUniform(0.3, 1.3);
  const cv::Mat wobble = Texture(Grain::kMedium, size, random);
  cv::Mat_<float> sheet(size, 0.F);
  for (int dart = 0; dart < size.area() / 14; ++dart) {
    const Point centre{random.Uniform(-4, size.width + 4), random.Uniform(-4, size.height + 4)};
    const auto is_near = [&](const Label& label) {
      return SquaredDistance(label.centre, centre) < spacing * spacing;
    };
    if (depth_at(centre) <= 0 || std::ranges::any_of(labels, is_near)) continue;
    labels.push_back({.centre = centre, .allowed = Label::Only(type)});
    Paint(sheet, wobble, centre,
          {radius * random.Uniform(0.85, 1.2), 1.1, filling, 0.15, 0.12,
           strength * random.Uniform(0.65, 1.15)},
          random);
    if (type == CellClass::kTumor && random.Chance(0.6)) {
      const Point nucleolus = centre + Point{random.Uniform(-3, 3), random.Uniform(-3, 3)};
      Paint(sheet, wobble, nucleolus, {1, 1, 1.2, 0, 0.1, 1.3 * strength}, random);
    }
  }
  // Nuclei above and below the plane of focus fill the gaps.
  const double haze = strength * random.Uniform(0.05, 0.6);
  const cv::Mat blurred = cv::max(1 + 0.5 * Texture(Grain::kMedium, size, random), 0);
  const double graininess = random.Uniform(0.03, 0.18);
  nuclei = nuclei.mul(1 - blend) + blurred.mul(blend, haze) + Grainy(sheet, graininess, random);
}

cv::Mat PaintDab(cv::Size size, std::vector<Label>& labels, Random& random) {
  constexpr std::array kStainedShares = {0.0, 0.15, 0.3, 0.3, 0.6, 0.6, 0.9, 0.9, 1.0, 1.0};
  const double share = kStainedShares.at(random.Below(kStainedShares.size()));
  const double strength = random.LogUniform(0.7, 3.2);
  // Pale brown cytoplasm around a tumor nucleus is background.
  const bool stains_tumor = random.Chance(0.06);
  // In a thick or strongly stained section a T cell is a solid disc, not a ring.
  const double filling = random.Uniform(0.1, 1.2);
  const cv::Mat wobble = Texture(Grain::kMedium, size, random);
  cv::Mat_<float> dab(size, 0.F);
  for (Label& label : labels) {
    const bool lymphocyte = label.IsOnly(CellClass::kImmune);
    // T cells that squeeze through stroma are drawn out like its own cells.
    const double chance = lymphocyte ? share : label.IsOnly(CellClass::kOther) ? 0.04 * share : 0;
    if (random.Chance(chance)) {
      label.allowed = Label::Only(CellClass::kImmune);
      Paint(dab, wobble, label.centre,
            {random.Uniform(4.3, 7), random.Uniform(1.2, 2.8), filling * random.Uniform(0.4, 1.3),
             random.Uniform(0, 0.9), 0.22, strength * random.LogUniform(0.55, 1.35)},
            random);
      continue;
    }
    if (stains_tumor && label.IsOnly(CellClass::kTumor)) {
      Paint(dab, wobble, label.centre,
            {random.Uniform(8, 12), 3, random.Uniform(0.1, 0.7), 0.5, 0.15, 0.3 * strength},
            random);
    }
    label.allowed[Index(CellClass::kImmune)] = false;
    label.allowed[kStainedEpithelial] = false;
    if (lymphocyte) label.allowed = Label::Only(CellClass::kOther);
  }
  // Slivers of cells that lie mostly outside the section; nobody counts them.
  for (int slivers = random.Chance(0.4) ? random.Below(7) : 0; slivers > 0; --slivers) {
    const cv::Point centre{random.Below(size.width), random.Below(size.height)};
    const cv::Size axes{1 + random.Below(4), random.Below(2)};
    const double angle = random.Uniform(0, 180);
    cv::ellipse(dab, centre, axes, angle, 0, 360, strength * random.Uniform(0.2, 0.8), cv::FILLED);
  }
  return Grainy(dab, random.Uniform(0.05, 0.4), random);
}

}  // namespace

cv::Mat RestainAsIhc(const cv::Mat& density, std::vector<Label>& labels, Random& random) {
  cv::Mat amounts;
  cv::transform(density, amounts, MixingMatrix(kHaematoxylin, kEosin).inv());
  std::array<cv::Mat, 3> stains;
  cv::split(amounts, stains.data());
  auto& [nuclei, cytoplasm, dab] = stains;

  nuclei =
      cv::max(nuclei - std::max(SampledQuantile(nuclei, 0.2), 0.0) * random.Uniform(0.3, 1), 0);
  nuclei *= random.Uniform(0.35, 1.6) / (SampledQuantile(nuclei, 0.98) + 0.2);
  if (random.Chance(0.16)) PaintSheet(nuclei, labels, random);
  cytoplasm = cv::max(cytoplasm, 0);
  cytoplasm /= cv::mean(cytoplasm)[0] + 0.1;
  dab = PaintDab(density.size(), labels, random);
  if (random.Chance(0.3)) {
    const double cover = random.Uniform(-1, 1);
    const cv::Mat haze = cv::max(Texture(Grain::kBroad, dab.size(), random) + cover, 0);
    dab += haze.mul(cytoplasm, random.Uniform(0.05, 0.35));
  }

  const cv::Vec3f blue = RandomHaematoxylin(random);
  const cv::Vec3f brown = RandomDab(random);
  const cv::Vec3f tint = blue * random.Uniform(0.02, 0.22);
  const cv::Vec3f pale = tint + cv::Vec3f::all(static_cast<float>(random.Uniform(0, 0.07)));
  const cv::Matx33f mixing(blue[0], pale[0], brown[0], blue[1], pale[1], brown[1], blue[2], pale[2],
                           brown[2]);
  cv::merge(stains.data(), stains.size(), amounts);
  cv::transform(amounts, amounts, mixing);
  return amounts;
}

}  // namespace cdscore
