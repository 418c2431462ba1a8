#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cdscore/core/cell_table.h"
#include "cdscore/detect/cell_measurements.h"
#include "cdscore/detect/epithelium_map.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/slide/snapshot.h"
#include "cdscore/slide/tiler.h"

namespace cdscore {

// Models are trained on scales this far from their own, so such a slide is not resampled.
inline constexpr double kScaleTolerance = 1.1;

// In pixels of that resolution.
SuppressionRule SuppressionOf(const Model& model, Mpp mpp);

// `grid`, within what the model's architecture needs.
TileGrid GridFor(const Model& model, TileGrid grid);

// What to search.
struct SearchArea {
  const Slide& slide;
  Mpp mpp;
  const Mask& mask;
  // Sees the pixels of each tile, on the thread that read them. May be empty.
  std::function<void(const SlideView&, const Tile&, const cv::Mat& window)> inspect;
  std::string progress_label;  // empty for no progress
  bool immune_marker = true;   // see Marker::immune
  std::vector<CellMeasurement> measurements;
  const EpitheliumMap* epithelium = nullptr;  // evidence for each cell's class
};

// Finds the cells on a slide with one model.
class Detector {
 public:
  Detector(Model model, std::unique_ptr<Runtime> runtime, TileGrid grid = {});

  // The cells whose centres lie in the mask, in level-0 pixels, rounded as they will be stored.
  // The order and every bit are the same for any number of threads. With `keep_weak`, scores go
  // down to kLowestScore instead of the model's thresholds.
  CellTable Detect(const SearchArea& area, bool keep_weak = false) const;

  const Model& GetModel() const { return model_; }

  // For a likelihood model: a field with the map laid over it.
  Snapshot ShowLikelihood(const Slide& slide, Mpp mpp, const Box& area) const;

 private:
  Model model_;
  std::unique_ptr<Runtime> runtime_;
  TileGrid grid_;
};

}  // namespace cdscore
