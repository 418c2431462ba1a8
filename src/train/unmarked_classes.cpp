#include "cdscore/train/unmarked_classes.h"

#include <tbb/parallel_for.h>

#include <utility>

#include "cdscore/core/point_grid.h"
#include "cdscore/metrics/matching.h"
#include "cdscore/train/validation.h"

namespace cdscore {
namespace {

// Labels beside what the parent finds.
struct Coverage {
  int64_t all_labels = 0;
  PerClass<int64_t> labels{};
  PerClass<int64_t> found{};
  PerClass<int64_t> found_without_label{};

  static Coverage Of(const TrainingImage& image, const Detector& parent) {
    Coverage coverage{std::ssize(image.cells), CountByClass(image.cells)};
    const PointGrid labelled(Centres(image.cells), image.mpp.ToPixels(kMatchingRadius) / 2);
    for (const Cell& cell : DetectOn(image, parent, /*keep_weak=*/false)) {
      ++coverage.found[Index(cell.type)];
      if (!labelled.AnyNear(cell.centre)) ++coverage.found_without_label[Index(cell.type)];
    }
    return coverage;
  }

  Coverage& operator+=(const Coverage& other) {
    all_labels += other.all_labels;
    for (int i = 0; i < kMaxClasses; ++i) {
      labels[i] += other.labels[i];
      found[i] += other.found[i];
      found_without_label[i] += other.found_without_label[i];
    }
    return *this;
  }

  bool LeavesUnmarked(CellClass type) const {
    constexpr int kFewestFound = 5;
    const int i = Index(type);
    if (found[i] < kFewestFound || 3 * found_without_label[i] < 2 * found[i]) return false;
    // A parent that calls far too many cells immune is what such labels are there to correct.
    return type != CellClass::kImmune || 10 * labels[i] < all_labels;
  }

  // Where the parent finds too few of a class to tell, it goes with the other lineage.
  bool LeavesLineageUnmarked(CellClass type) const {
    const CellClass sibling = type == CellClass::kTumor ? CellClass::kOther : CellClass::kTumor;
    return LeavesUnmarked(type) || (labels[Index(type)] == 0 && LeavesUnmarked(sibling));
  }
};

}  // namespace

std::vector<std::string> NoteUnmarkedClasses(TrainingSource& source, const Model& parent,
                                             const std::string& device) {
  if (source.settings.restain) return {};
  std::vector<TrainingImage*> images;
  for (std::vector<TrainingImage>* split : {&source.train, &source.validation}) {
    for (TrainingImage& image : *split) {
      if (!image.self_labelled) images.push_back(&image);
    }
  }
  const Detector detector(parent, MakeFloatRuntime(parent, device));
  std::vector<Coverage> coverages(images.size());
  tbb::parallel_for(size_t{0}, images.size(),
                    [&](size_t i) { coverages[i] = Coverage::Of(*images[i], detector); });
  Coverage total;
  for (const Coverage& coverage : coverages) total += coverage;

  std::vector<std::string> unmarked;
  const ClassSet& classes = parent.Classes();
  for (const CellClass type : classes.Classes()) {
    const bool is_lineage = type == CellClass::kTumor || type == CellClass::kOther;
    bool noted = false;
    for (size_t i = 0; i < images.size(); ++i) {
      // One image without a positive label is a negative control, and no reason to doubt it.
      const bool is_unmarked =
          is_lineage ? total.LeavesLineageUnmarked(type) || coverages[i].LeavesLineageUnmarked(type)
                     : total.LeavesUnmarked(type);
      if (is_unmarked) noted |= std::exchange(images[i]->sample.complete[Index(type)], false);
    }
    if (noted) unmarked.push_back(classes.Name(type));
  }
  return unmarked;
}

std::vector<std::string> ClassesWithoutLabels(const std::vector<TrainingSource>& sources,
                                              const ClassSet& classes) {
  PerClass<bool> labelled{};
  for (const TrainingSource& source : sources) {
    for (const TrainingImage& image : source.train) {
      if (image.self_labelled) labelled[Index(CellClass::kImmune)] = true;
      for (const Cell& cell : image.cells) {
        if (!IsClassified(cell.type)) return {};
        labelled[Index(cell.type)] = true;
      }
    }
  }
  std::vector<std::string> names;
  for (const CellClass type : classes.Classes()) {
    if (!labelled[Index(type)]) names.push_back(classes.Name(type));
  }
  return names;
}

}  // namespace cdscore
