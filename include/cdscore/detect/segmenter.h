#pragma once

#include <cmath>
#include <functional>

#include "cdscore/detect/detector.h"

namespace cdscore {

// A U-Net's logit for each pixel, as floats.
cv::Mat UnetLogits(const Runtime& runtime, const cv::Mat& rgb);

// The same in tiles, for an image of any size.
cv::Mat UnetLogitsInTiles(const Model& model, const Runtime& runtime, const cv::Mat& rgb);

inline double Logit(double probability) { return std::log(probability / (1 - probability)); }

// Gives a PixelLabel for each pixel of an RGB image. Safe from any thread.
using Labeller = std::function<cv::Mat(const cv::Mat& rgb)>;

Labeller UnetLabeller(const Model& model, const Runtime& runtime);

// Receives the labels of tile number `index`, on any thread. They cover whole tiles of a mask file.
using LabelVisitor = std::function<void(size_t index, cv::Rect pixels, const cv::Mat& labels)>;

// Labels the pixels of `view`. Those outside the area's mask are kNotAnalysed.
void LabelTiles(const SearchArea& area, const SlideView& view, TileGrid grid, const Labeller& label,
                const LabelVisitor& visit);

}  // namespace cdscore
