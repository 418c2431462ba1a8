#include "cdscore/evaluation/cell_case.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/result/found_files.h"

namespace cdscore {
namespace {

// The same path as `detect`, tissue mask and artefacts included, so the figures are a user's.
Detections Predict(const Slide& slide, Mpp mpp, const Shape& fields, const CellDetector& detector,
                   const Marker& marker) {
  const TissueDetection detected = TissueDetection::Of(slide, mpp);

  return detector.Find({.detected = detected,
                        .wanted = TissueInFields(detected, fields),
                        .marker = marker,
                        .with_weak_cells = true});
}

std::pair<SlideFrame, Mpp> FrameOf(const EvaluationCase& image, const std::optional<Slide>& slide,
                                   const CaseContext& context) {
  if (context.frame) return *context.frame;
  if (!slide)
    return context.comparison.frame.Resolve({image.predictions, image.entry.cells},
                                            context.comparison.qupath_crop);
  const Mpp mpp = slide->Resolution(image.entry.mpp);
  return {slide->Frame(mpp).WithQuPathCrop(context.comparison.qupath_crop), mpp};
}

double ScoredCount(const Cells& cells, const ClassSet& classes) {
  return static_cast<double>(CountByClass(cells)[Index(classes.Scored())]);
}

// With only a count to go by, all that can be shown is what was found.
ErrorField CountedField(const Cells& found, const ClassSet& classes, int count, const Box& extent,
                        Mpp mpp) {
  constexpr Microns kWidestShown{600};
  if (mpp.ToMicrons(extent.Width()) > kWidestShown) return {};
  ErrorField field{
      .errors = std::abs(ScoredCount(found, classes) - count), .mpp = mpp, .snapshot = {extent}};
  for (const Cell& cell : found) {
    if (cell.type == classes.Scored()) field.marks.emplace_back(cell.centre, ErrorField::kUnjudged);
  }
  field.caption = Format(": {} {} cells were counted, and {} found", count,
                         classes.Name(classes.Scored()), field.marks.size());
  return field;
}

void RequireSameClasses(const fs::path& predictions, const ClassSet& classes) {
  if (predictions.empty() || ClassesOfFiles({predictions}) == classes) return;
  throw Error(
      predictions,
      Format("has other classes than the first result, which has {}; evaluate each model apart",
             Join(classes.Names())));
}

}  // namespace

CaseResult EvaluateCase(const EvaluationCase& image, const CaseContext& context) {
  const DatasetEntry& entry = image.entry;
  const ClassSet& classes = context.classes;
  if (entry.cells.empty() && !entry.count)
    throw Error(entry.image,
                "has neither cells nor a count in the manifest; label it, or leave it out");
  RequireSameClasses(image.predictions, classes);
  std::optional<Slide> slide;
  if (!entry.image.empty()) slide.emplace(entry.image);
  const auto [frame, mpp] = FrameOf(image, slide, context);
  const Shape fields = entry.regions.empty() ? Shape() : ReadFields(entry.regions, frame);

  Cells truth;
  Cells found;
  Cells weak;
  const auto read = [&](const fs::path& path) {
    return path.empty() ? Cells() : ReadCells(path, frame, context.labels.classes, classes);
  };
  tbb::parallel_invoke([&] { truth = read(entry.cells); },
                       [&] { found = read(image.predictions); });
  const Marker marker = context.labels.GetMarker();
  // QuPath's Positive says nothing of the class unless the marker is one of immune cells.
  for (Cells* cells : {&truth, &found}) {
    for (Cell& cell : *cells) {
      if (!marker.immune && cell.positive == 1 && cell.type == CellClass::kImmune)
        cell.type = CellClass::kUnknown;
    }
  }
  CaseResult result{.true_immune = CountByClass(truth)[Index(CellClass::kImmune)]};
  if (slide && context.detector != nullptr) {
    Detections detections = Predict(*slide, mpp, fields, *context.detector, marker);
    found = std::move(detections.table.cells);
    weak = std::move(detections.weak_cells);
    result.model = detections.model;
  }
  const bool had_truth = !truth.empty();
  for (Cells* cells : {&truth, &found, &weak}) KeepWithin(fields, *cells);
  if (had_truth && truth.empty())
    throw Error(entry.regions,
                Format("holds none of the cells of {}; check that they belong together",
                       entry.cells.string()));
  classes.DropOtherClasses(truth);

  const Completeness complete = context.labels.CompleteClasses(classes);
  Outcomes& outcomes = result.outcomes;
  if (!entry.cells.empty()) {
    const CellComparison comparison =
        CompareCells(truth, found, weak, context.comparison.Protocol(mpp), complete);
    outcomes = comparison.outcomes;
    outcomes.calls = CallOutcomes::Of(truth, found, comparison.partners, complete);
    result.worst = ErrorField::Worst(truth, found, comparison.partners, complete, mpp);
  } else if (slide) {
    result.worst =
        CountedField(found, classes, entry.count.value_or(0), ToBox(slide->Info().bounds), mpp);
  }
  result.worst.caption.insert(0, entry.name);
  outcomes.images = 1;
  const bool classified = truth.empty() || std::ranges::any_of(truth, IsClassified, &Cell::type);
  if (entry.count || (complete[Index(classes.Scored())] && classified)) {
    outcomes.true_counts = {entry.count ? *entry.count : ScoredCount(truth, classes)};
    outcomes.found_counts = {ScoredCount(found, classes)};
  }
  return result;
}

}  // namespace cdscore
