#include "cdscore/train/hard_negatives.h"

#include <tbb/parallel_for_each.h>
#include <atomic>

#include "cdscore/core/point_grid.h"
#include "cdscore/metrics/matching.h"
#include "cdscore/train/validation.h"

namespace cdscore {

size_t AddHardNegatives(const Model& model, std::vector<TrainingSource>& sources,
                        const std::string& device) {
  const Detector detector(model, MakeFloatRuntime(model, device));
  std::atomic<size_t> added = 0;
  for (TrainingSource& source : sources) {
    tbb::parallel_for_each(source.train, [&](TrainingImage& image) {
      Sample& sample = image.sample;
      if (!sample.complete[Index(CellClass::kImmune)]) return;
      std::vector<Point> centres;
      for (const Label& label : sample.labels) {
        if (label.allowed[Index(CellClass::kImmune)]) centres.push_back(label.centre);
      }
      const PointGrid immune(centres, image.mpp.ToPixels(kMatchingRadius));
      for (const Cell& cell : DetectOn(image, detector, /*keep_weak=*/false)) {
        if (immune.AnyNear(cell.centre)) continue;
        sample.labels.push_back({.centre = cell.centre, .allowed = kUnstainedStates});
        ++added;
      }
    });
  }
  return added;
}

}  // namespace cdscore
