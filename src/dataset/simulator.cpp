#include "cdscore/dataset/simulator.h"

#include <tbb/parallel_for.h>

#include <opencv2/imgproc.hpp>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/random.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/image/mask.h"
#include "cdscore/image/morphology.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

constexpr Microns kCellSpacing{13};

// An ellipse with a wavy edge; `centre` and `radii` are shares of `size`.
Polygon Blob(Point size, Point centre, Point radii, double waviness, Random& random) {
  constexpr int kVertices = 360;
  const std::array phases = {random.Uniform(0, 7), random.Uniform(0, 7), random.Uniform(0, 7)};
  Polygon blob;
  for (int i = 0; i < kVertices; ++i) {
    const double angle = 2 * std::numbers::pi * i / kVertices;
    const double reach =
        1 + waviness * (std::sin(3 * angle + phases[0]) + 0.6 * std::sin(5 * angle + phases[1]) +
                        0.3 * std::sin(11 * angle + phases[2]));
    blob.outline.push_back({size.x * (centre.x + radii.x * reach * std::cos(angle)),
                            size.y * (centre.y + radii.y * reach * std::sin(angle))});
  }
  return blob;
}

// One cell at most in each place of a jittered hexagonal grid, row by row.
Cells PlaceCells(const SimulatedSlide& slide, Point size, Random& random) {
  const double spacing = slide.mpp.ToPixels(kCellSpacing);
  const Raster raster = Raster::Over({{0, 0}, size}, spacing / 3);
  const Mask well_inside{raster, Eroded(Mask::Of(slide.tissue, raster).pixels, 2)};
  const Mask tumor = Mask::Of(slide.tumor, raster);
  const cv::Mat_<float> to_front(DistanceTo(tumor.pixels) - DistanceTo(~tumor.pixels));
  Cells cells;
  for (int row = 0; row * spacing * 0.87 < size.y; ++row) {
    for (int column = 0; column * spacing < size.x; ++column) {
      const Point centre = Point{column + 0.5 * (row % 2) + random.Uniform(-0.13, 0.13),
                                 0.87 * row + random.Uniform(-0.13, 0.13)} *
                           spacing;
      if (!well_inside.Contains(centre)) continue;
      const double microns =
          slide.mpp.ToMicrons(to_front(raster.PixelAt(centre)) * raster.step).value;
      const bool inside = microns < 0;
      const bool immune = random.Chance((inside ? 0.012 : 0.03) +
                                        0.3 * std::exp(-std::pow((microns - 90) / 110, 2)));
      if (!immune && !random.Chance(inside ? 0.85 : 0.3)) continue;
      const CellClass type = immune   ? CellClass::kImmune
                             : inside ? CellClass::kTumor
                                      : CellClass::kOther;
      const PerClass<Point> diameters = {Point{6, 5.5}, {10, 8.2}, {9, 3.6}};
      const Point pixels = diameters[Index(type)] * (random.Uniform(0.88, 1.1) / slide.mpp.value);
      cells.push_back(
          {centre, static_cast<float>(pixels.x), static_cast<float>(pixels.y), NAN, type});
    }
  }
  return cells;
}

void DrawCell(const Cell& cell, Point corner, Mpp mpp, cv::Mat& nuclei, cv::Mat& dab) {
  Random random{std::llround(cell.centre.x * 16), std::llround(cell.centre.y * 16)};
  const double angle =
      cell.type == CellClass::kOther ? 30 + random.Normal(20) : random.Uniform(0, 180);
  const auto ellipse = [&](cv::Mat& stain, double scale, Point shift, double amount) {
    constexpr int kFractionBits = 4;
    constexpr double kFixed = 1 << kFractionBits;
    const Point centre = (cell.centre + shift - corner - Point{0.5, 0.5}) * kFixed;
    const auto half_axis = [&](double diameter) {
      return std::max(cvRound((scale * diameter - 1) / 2 * kFixed), 0);
    };
    cv::ellipse(stain, {cvRound(centre.x), cvRound(centre.y)},
                {half_axis(cell.width), half_axis(cell.height)}, angle, 0, 360, amount, cv::FILLED,
                cv::LINE_8, kFractionBits);
  };
  const double strength = random.Uniform(0.8, 1.2);
  ellipse(nuclei, 1, {}, (cell.type == CellClass::kImmune ? 0.75 : 1.15) * strength);
  if (cell.type == CellClass::kTumor) {
    ellipse(nuclei, 0.8, {}, 0.72 * strength);
    ellipse(nuclei, 0.2,
            Point{random.Uniform(-1.5, 1.5), random.Uniform(-1.5, 1.5)} * (1 / mpp.value), 1.5);
  } else if (cell.type == CellClass::kImmune) {
    ellipse(dab, 1.45, {}, 1.8 * strength);
    ellipse(dab, 0.9, Point{random.Uniform(-0.5, 0.5), random.Uniform(-0.5, 0.5)} * (1 / mpp.value),
            0.35 * strength);
  }
}

void DrawBlock(const SimulatedSlide& slide, cv::Rect block, int seed) {
  constexpr int kRim = 16;
  const cv::Rect area(block.tl() - cv::Point(kRim, kRim), block.br() + cv::Point(kRim, kRim));
  const Box box = ToBox(area);
  const cv::Mat in_tissue = Mask::Of(slide.tissue, Raster::Over(box, 1)).pixels;
  if (!cv::hasNonZero(in_tissue)) return;
  Random random{seed, block.x, block.y};
  cv::Mat nuclei = cv::Mat::zeros(area.size(), CV_32F);
  nuclei.setTo(0.15, in_tissue);
  nuclei.setTo(0.27, Mask::Of(slide.tumor, Raster::Over(box, 1)).pixels & in_tissue);
  cv::Mat dab = nuclei * 0.12;
  const Box reach = box.Grown(slide.mpp.ToPixels(kCellSpacing));
  const auto first = std::ranges::partition_point(
      slide.cells, [&](const Cell& cell) { return cell.centre.y < reach.min.y; });
  for (auto cell = first; cell != slide.cells.end() && cell->centre.y < reach.max.y; ++cell) {
    if (reach.Contains(cell->centre)) DrawCell(*cell, box.min, slide.mpp, nuclei, dab);
  }
  const cv::Mat grain = 1 + 0.14 * Texture(Grain::kFine, area.size(), random) +
                        0.12 * Texture(Grain::kMedium, area.size(), random);
  cv::Mat density;
  cv::merge(std::array<cv::Mat, 2>{nuclei.mul(grain), dab.mul(grain)}, density);
  cv::GaussianBlur(density, density, {}, slide.mpp.ToPixels({0.35}));
  cv::transform(density, density, cv::Matx32f(0.72F, 0.33F, 0.62F, 0.58F, 0.27F, 0.74F));
  ToTransmission(density)(block - area.tl())
      .convertTo(slide.rgb(block), CV_8U, slide.rgb.at<cv::Vec3b>(block.tl())[0]);
}

}  // namespace

SimulatedSlide Simulate(const Simulation& simulation) {
  constexpr int kGlass = 243;
  constexpr int kBlock = 448;
  const Mpp mpp = simulation.mpp;
  const cv::Size pixels(cvRound(mpp.ToPixels(simulation.width)),
                        cvRound(mpp.ToPixels(simulation.height)));
  const Point size = ToBox(cv::Rect({}, pixels)).max;
  Random random{simulation.seed};
  SimulatedSlide slide{mpp, cv::Mat(pixels, CV_8UC3, cv::Scalar::all(kGlass))};
  slide.tissue = {Blob(size, {0.44, 0.5}, {0.4, 0.44}, 0.025, random),
                  Blob(size, {0.925, 0.84}, {0.05, 0.08}, 0.04, random)};
  slide.tumor = {Blob(size, {0.39, 0.5}, {0.22, 0.27}, 0.06, random)};
  slide.cells = PlaceCells(slide, size, random);
  std::ranges::stable_sort(slide.cells, {}, [](const Cell& cell) { return cell.centre.y; });
  const int columns = (pixels.width + kBlock - 1) / kBlock;
  tbb::parallel_for(0, columns * ((pixels.height + kBlock - 1) / kBlock), [&](int i) {
    ThrowIfInterrupted();
    DrawBlock(
        slide,
        cv::Rect(i % columns * kBlock, i / columns * kBlock, kBlock, kBlock) & cv::Rect({}, pixels),
        simulation.seed);
  });
  return slide;
}

}  // namespace cdscore
