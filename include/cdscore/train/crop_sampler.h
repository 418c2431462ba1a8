#pragma once

#include <vector>

#include "cdscore/dataset/augment.h"
#include "cdscore/train/targets.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Draws crops from the sources in proportion to their shares, and within one by image area
// and, for the images that the model labels itself, by their immune cells.
class CropSampler {
 public:
  // Throws if that leaves nothing to draw from.
  CropSampler(const std::vector<TrainingSource>& sources, bool with_self_labelled, int side,
              const Model& model);

  // Every batch holds the sources in nearly the same proportions.
  Batch Draw(int count, Random random) const;

 private:
  struct Pool {
    double share_end;
    Augmentation augmentation;
    const std::vector<TrainingImage>* images;
    std::vector<double> area_ends;
  };
  const Architecture& architecture_;
  std::vector<Pool> pools_;
  double share_total_ = 0;
};

}  // namespace cdscore
