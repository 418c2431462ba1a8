#pragma once

#include <map>
#include <string>
#include <vector>

#include "cdscore/detect/detector.h"
#include "cdscore/result/training_record.h"
#include "cdscore/train/training_data.h"

namespace cdscore {

// Runs the model on every source's validation images. Sets the thresholds that `fixed` does not
// give to those that do best there, and returns the figures at them, by source.
//
// The scored class has a threshold of its own, and the others share that with the best detection
// F1. It is the one with the least count error and bias where there are counts, and else the one
// with its best F1. A threshold that the data says nothing about stays as it is. With no validation
// images at all, the training images choose, and there are no figures.
Validation Validate(Model& model, const std::vector<TrainingSource>& sources,
                    const std::map<std::string, double>& fixed, const std::string& device);

// In the image's pixels, and only where it is annotated.
Cells DetectOn(const TrainingImage& image, const Detector& detector, bool keep_weak);

}  // namespace cdscore
