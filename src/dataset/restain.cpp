#include "cdscore/dataset/restain.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/quantile.h"
#include "cdscore/dataset/stain_variation.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/stain/optical_density.h"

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

cv::Point NearestPixel(Point place, cv::Size size) {
  return {std::clamp(cvFloor(place.x), 0, size.width - 1),
          std::clamp(cvFloor(place.y), 0, size.height - 1)};
}

cv::Rect PixelsAround(Point centre, int reach, cv::Size size) {
  return cv::Rect(cvRound(centre.x) - reach, cvRound(centre.y) - reach, 2 * reach, 2 * reach) &
         cv::Rect({}, size);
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
  const cv::Rect near = PixelsAround(centre, reach, stain.size());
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
  const auto depth_at = [&](Point p) { return inside(NearestPixel(p, size)); };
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

void Unstain(Label& label) {
  if (label.IsOnly(CellClass::kImmune)) label.allowed = Label::Only(CellClass::kOther);
  label.allowed[Index(CellClass::kImmune)] = false;
  label.allowed[kStainedEpithelial] = false;
}

// A large cell whose membrane or cytoplasm is stained. It reaches halfway to its neighbours.
struct CellBody {
  double reach = 0;
  double membrane_thickness = 0;
  double membrane = 0;
  double cytoplasm = 0;
  double nucleus_radius = 0;
};

void PaintBody(cv::Mat_<float>& dab, const cv::Mat_<float>& wobble, const Label& cell,
               const std::vector<Label>& labels, const CellBody& body) {
  const int reach = cvCeil(body.reach + 3 * body.membrane_thickness);
  std::vector<Point> neighbours;
  for (const Label& other : labels) {
    if (&other != &cell && SquaredDistance(other.centre, cell.centre) < 4 * reach * reach)
      neighbours.push_back(other.centre);
  }
  const cv::Rect near = PixelsAround(cell.centre, reach, dab.size());
  for (int y = near.y; y < near.br().y; ++y) {
    for (int x = near.x; x < near.br().x; ++x) {
      const Point pixel{x + 0.5, y + 0.5};
      double to_neighbour = 9.0 * reach * reach;
      for (const Point& other : neighbours)
        to_neighbour = std::min(to_neighbour, SquaredDistance(pixel, other));
      const double to_centre = std::sqrt(SquaredDistance(pixel, cell.centre));
      const double depth =
          std::min(body.reach - to_centre, (std::sqrt(to_neighbour) - to_centre) / 2) +
          0.7 * wobble(y, x);
      const double off_membrane = depth / body.membrane_thickness;
      const double off_nucleus = std::clamp((to_centre - body.nucleus_radius) / 2 + 0.5, 0.15, 1.0);
      const double amount = body.membrane * std::exp(-off_membrane * off_membrane) +
                            body.cytoplasm * off_nucleus * std::clamp(depth + 1, 0.0, 1.0);
      dab(y, x) = std::max(dab(y, x), static_cast<float>(amount));
    }
  }
}

// Sheets of large stained cells, as with CD20 on a lymphoma or PD-L1, or single ones, as with CD68.
cv::Mat PaintLargeCells(cv::Size size, std::vector<Label>& labels, Random& random) {
  const cv::Mat_<float> in_sheet(Texture(Grain::kBroad, size, random) - random.Uniform(-1, 0.8));
  const bool are_scattered = random.Chance(0.25);
  const bool is_membranous = random.Chance(0.65);
  const double strength = random.LogUniform(0.9, 3.2);
  const double thickness = random.Uniform(1, 2.4);
  const double cytoplasm = is_membranous ? random.Uniform(0.05, 0.5) : random.Uniform(0.6, 1);
  const cv::Mat wobble = Texture(Grain::kMedium, size, random);
  cv::Mat_<float> dab(size, 0.F);
  for (Label& label : labels) {
    const cv::Point pixel = NearestPixel(label.centre, size);
    const bool lymphocyte = label.IsOnly(CellClass::kImmune);
    if (!(are_scattered ? !lymphocyte && random.Chance(0.2) : in_sheet(pixel) > 0)) {
      Unstain(label);
      continue;
    }
    const double amount = strength * random.LogUniform(0.6, 1.3);
    const double scale = lymphocyte ? 0.6 : 1;
    PaintBody(dab, wobble, label, labels,
              {scale * random.Uniform(11, 19), thickness, is_membranous ? amount : 0,
               cytoplasm * amount, scale * random.Uniform(5, 9)});
    // A sheet of stained cells may be epithelium or not, whatever nuclei it was painted on.
    label.allowed = Label::Only(CellClass::kImmune);
    label.allowed[kStainedEpithelial] = !lymphocyte;
  }
  return Grainy(dab, random.Uniform(0.1, 0.4), random);
}

cv::Mat PaintLymphocytes(cv::Size size, std::vector<Label>& labels, Random& random) {
  constexpr std::array kStainedShares = {0.0, 0.15, 0.3, 0.3, 0.6, 0.6, 0.9, 0.9, 1.0, 1.0};
  const double share = kStainedShares.at(random.Below(kStainedShares.size()));
  const double strength = random.LogUniform(0.7, 3.2);
  // Pale brown cytoplasm around a tumor nucleus is background.
  const bool stains_tumor = random.Chance(0.06);
  // In a thick or strongly stained section a T cell is a solid disc, not a ring.
  const double filling = random.Uniform(0.1, 1.2);
  const bool is_nuclear = random.Chance(0.15);
  const cv::Mat wobble = Texture(Grain::kMedium, size, random);
  cv::Mat_<float> dab(size, 0.F);
  for (Label& label : labels) {
    const bool lymphocyte = label.IsOnly(CellClass::kImmune);
    // T cells that squeeze through stroma are drawn out like its own cells.
    const double chance = lymphocyte ? share : label.IsOnly(CellClass::kOther) ? 0.04 * share : 0;
    if (random.Chance(chance)) {
      label.allowed = Label::Only(CellClass::kImmune);
      const double amount = strength * random.LogUniform(0.55, 1.35);
      const Disc nucleus{random.Uniform(3.5, 5.5), 1, 1.2, 0.1, 0.12, 0.7 * amount};
      const Disc membrane{random.Uniform(4.3, 7),
                          random.Uniform(1.2, 2.8),
                          filling * random.Uniform(0.4, 1.3),
                          random.Uniform(0, 0.9),
                          0.22,
                          amount};
      Paint(dab, wobble, label.centre, is_nuclear ? nucleus : membrane, random);
      continue;
    }
    if (stains_tumor && label.IsOnly(CellClass::kTumor)) {
      Paint(dab, wobble, label.centre,
            {random.Uniform(8, 12), 3, random.Uniform(0.1, 0.7), 0.5, 0.15, 0.2 * strength},
            random);
    }
    Unstain(label);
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

// An H&E crop as amounts of what IHC would show.
struct StainLayers {
  cv::Mat nuclei;
  cv::Mat cytoplasm;
  cv::Mat dab;

  StainLayers(const cv::Mat& density, Random& random) {
    cv::Mat amounts;
    cv::transform(density, amounts, MixingMatrix(kHaematoxylin, kEosin).inv());
    cv::extractChannel(amounts, nuclei, 0);
    cv::extractChannel(amounts, cytoplasm, 1);
    nuclei =
        cv::max(nuclei - std::max(SampledQuantile(nuclei, 0.2), 0.0) * random.Uniform(0.3, 1), 0);
    nuclei *= random.Uniform(0.35, 1.6) / (SampledQuantile(nuclei, 0.98) + 0.2);
    cytoplasm = cv::max(cytoplasm, 0);
    cytoplasm /= cv::mean(cytoplasm)[0] + 0.1;
  }

  cv::Mat ToDensity(Random& random) {
    if (random.Chance(0.3)) {
      const double cover = random.Uniform(-1, 1);
      const cv::Mat haze = cv::max(Texture(Grain::kBroad, dab.size(), random) + cover, 0);
      dab += haze.mul(cytoplasm, random.Uniform(0.05, 0.35));
    }
    const cv::Vec3f blue = RandomHaematoxylin(random);
    const cv::Vec3f brown = RandomDab(random);
    const cv::Vec3f tint = blue * random.Uniform(0.02, 0.22);
    const cv::Vec3f pale = tint + cv::Vec3f::all(static_cast<float>(random.Uniform(0, 0.07)));
    const cv::Matx33f mixing(blue[0], pale[0], brown[0], blue[1], pale[1], brown[1], blue[2],
                             pale[2], brown[2]);
    cv::Mat density;
    cv::merge(std::array{nuclei, cytoplasm, dab}, density);
    cv::transform(density, density, mixing);
    return density;
  }
};

// From here on lengths are pixels of about 1 um. T cells lie thinly or thickly, in epithelium and
// stroma alike. Where they are packed they displace the tissue, and that is no epithelium.
void PaintTCells(StainLayers& layers, Sample& crop, Random& random) {
  const cv::Size size = crop.rgb.size();
  const bool has_aggregate = random.Chance(0.25);
  cv::Mat_<float> depth;
  cv::resize(Texture(Grain::kBroad, size / 2, random) - random.Uniform(-0.8, 0.8), depth, size);
  if (!has_aggregate) depth = -1;
  const cv::Mat packed = depth > 0;
  crop.mask.setTo(0, packed);
  crop.annotated.setTo(255, packed);
  cv::Mat kept;
  cv::Mat(~packed).convertTo(kept, CV_32F, 0.85 / 255, 0.15);
  cv::GaussianBlur(kept, kept, {}, 1.5);

  const double strength = random.LogUniform(0.7, 3.2);
  const double filling = random.Uniform(0.2, 1.2);
  const double stained_share = random.Uniform(0.1, 1.3);
  const double scattered_share = random.Chance(0.2) ? 0 : random.LogUniform(0.004, 0.25);
  const double in_epithelium = random.Uniform(0, 1);
  const double blueness = random.LogUniform(0.4, 1.2);
  const double spacing = random.Uniform(5.5, 8);
  const cv::Mat wobble = Texture(Grain::kFine, size, random);
  cv::Mat_<float> dab(size, 0.F);
  cv::Mat_<float> nuclei(size, 0.F);
  for (int row = 0; row * spacing < size.height; ++row) {
    for (int column = 0; column * spacing < size.width; ++column) {
      const Point centre = Point{column + random.Uniform(), row + random.Uniform()} * spacing;
      const cv::Point pixel = NearestPixel(centre, size);
      const bool is_packed = depth(pixel) > 0;
      if (!is_packed && !random.Chance(scattered_share *
                                       (crop.mask.at<uint8_t>(pixel) > 127 ? in_epithelium : 1)))
        continue;
      Paint(nuclei, wobble, centre,
            {random.Uniform(1.8, 2.7), 0.7, 1, 0.15, 0.12, blueness * random.Uniform(0.65, 1.15)},
            random);
      if (is_packed && !random.Chance(stained_share)) continue;
      Paint(dab, wobble, centre,
            {random.Uniform(2.3, 3.7), random.Uniform(0.8, 1.4), filling, random.Uniform(0, 0.9),
             0.22, strength * random.LogUniform(0.55, 1.35)},
            random);
    }
  }
  layers.nuclei = layers.nuclei.mul(kept) + nuclei;
  layers.dab = Grainy(dab, random.Uniform(0.05, 0.3), random);
}

}  // namespace

cv::Mat RestainAsIhc(const cv::Mat& density, std::vector<Label>& labels, Random& random) {
  StainLayers layers(density, random);
  if (random.Chance(0.16)) PaintSheet(layers.nuclei, labels, random);
  if (random.Chance(0.22)) {
    layers.dab = PaintLargeCells(density.size(), labels, random);
    layers.nuclei *= random.Uniform(0.3, 1);
  } else {
    layers.dab = PaintLymphocytes(density.size(), labels, random);
  }
  return layers.ToDensity(random);
}

void PaintBrownNuclei(cv::Mat& density, std::vector<Label>& labels, Random& random) {
  const double share = random.LogUniform(0.05, 0.4);
  const double strength = random.LogUniform(0.9, 3);
  const cv::Mat wobble = Texture(Grain::kMedium, density.size(), random);
  cv::Mat_<float> nuclei(density.size(), 0.F);
  for (Label& label : labels) {
    if (!label.certain || !label.IsOnly(CellClass::kOther) || !random.Chance(share)) continue;
    label.allowed = Label::Only(CellClass::kImmune);
    Paint(nuclei, wobble, label.centre, {random.Uniform(3.5, 5.5), 1, 1.2, 0, 0.12, 0.83}, random);
  }
  cv::Mat amounts;
  cv::Mat blue;
  cv::transform(density, amounts, MixingMatrix(kHaematoxylin, kDab).inv());
  cv::extractChannel(amounts, blue, 0);
  const cv::Vec3f brown = RandomDab(random) * strength;
  const cv::Vec3f change = brown - kHaematoxylin * random.Uniform(0.3, 0.9);
  cv::Mat changed;
  cv::transform(cv::Mat(cv::max(blue, 0.2)).mul(cv::min(nuclei, 1)), changed, cv::Matx31f(change));
  density = cv::max(density + changed, 0);
}

cv::Mat RestainTissueAsIhc(const cv::Mat& density, Sample& crop, Random& random) {
  StainLayers layers(density, random);
  PaintTCells(layers, crop, random);
  // Other markers stain the nuclei or the cytoplasm, of either tissue.
  if (random.Chance(0.35)) {
    cv::Mat where;
    cv::Mat(random.Chance(0.75) ? crop.mask : ~crop.mask).convertTo(where, CV_32F, 1.0 / 255);
    cv::GaussianBlur(where, where, {}, 1.2);
    const double patchiness = random.Uniform(0.1, 0.8);
    const cv::Mat patchy =
        cv::max(patchiness * Texture(Grain::kMedium, where.size(), random) + 1, 0);
    cv::Mat target = layers.nuclei;
    if (random.Chance(0.7)) {
      // Stained cytoplasm is even, and its nuclei show as pale or as dark spots.
      const double nuclei = random.Uniform(-0.7, 0.5);
      target = cv::max(0.5 + 0.4 * layers.cytoplasm + nuclei * layers.nuclei, 0);
    }
    layers.dab += where.mul(patchy).mul(target, random.LogUniform(0.3, 1.8));
    layers.nuclei *= random.Uniform(0.25, 1);
  }
  return layers.ToDensity(random);
}

}  // namespace cdscore
