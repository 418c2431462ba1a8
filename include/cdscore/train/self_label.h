#pragma once

#include <string>
#include <vector>

#include "cdscore/train/training_data.h"

namespace cdscore {

// Labels the immune cells of images that came without any, once, by a compact model. Where an image
// has a count of N, they are its N likeliest.
void LabelByTeacher(std::vector<TrainingSource>& sources, const Model& teacher,
                    const std::string& device);

// Labels the images that came without cells.
//
// Immune cells are the student's, the model as it is now: where an image has a count of N, the N
// likeliest are immune and no others are. All other cells are the teacher's, the model as it was
// before it saw any label of its own. Nothing anchors their number, and a model that relabels them
// drifts towards seeing none, or seeing them everywhere.
class SelfLabeller {
 public:
  SelfLabeller(std::vector<TrainingSource>& sources, const Model& teacher, std::string device);
  void Relabel(const Model& student);

 private:
  struct Entry {
    TrainingImage* image = nullptr;
    std::vector<Label> nuclei;
  };

  std::string device_;
  std::vector<Entry> entries_;
};

}  // namespace cdscore
