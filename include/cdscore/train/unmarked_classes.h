#pragma once

#include <string>
#include <vector>

#include "cdscore/train/training_data.h"

namespace cdscore {

// Pathologists often mark only the positive cells. This notices the classes that a data set leaves
// unmarked, so that their cells are not learnt as background: those that it has next to no labels
// of, although `parent` finds them all over. Returns their names.
std::vector<std::string> NoteUnmarkedClasses(TrainingSource& source, const Model& parent,
                                             const std::string& device);

// The classes that no label of any source has, or may have.
std::vector<std::string> ClassesWithoutLabels(const std::vector<TrainingSource>& sources,
                                              const ClassSet& classes);

}  // namespace cdscore
