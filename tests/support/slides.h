#pragma once

#include "cdscore/core/region.h"
#include "cdscore/dataset/simulator.h"
#include "support/support.h"

namespace cdscore {

// Simulates a slide of `width_um` by three quarters of that, and writes it as a JPEG pyramid.
SimulatedSlide PutSlide(const fs::path& path, double width_um = 800, int seed = 0, Mpp mpp = {0.5});
std::string PutPng(const fs::path& path, const cv::Mat& rgb);
std::string PutRegions(const fs::path& path, const Regions& regions);
// Overwrites the middle of the level-0 tile that holds `place`.
void CorruptTile(const fs::path& tiff, cv::Point place);

// Real CD3 and CD8 training patches side by side, at 0.24 um/px.
cv::Mat RealMosaic(int columns, int rows);

Shape Rectangle(double left, double top, double right, double bottom);
Shape Disc(Point centre, double radius);
double MeanDifference(const cv::Mat& a, const cv::Mat& b);

// 96 x 64 px, as 255 - RGB: what reference implementations of networks were run on.
std::vector<uint8_t> InvertedPattern();

}  // namespace cdscore
