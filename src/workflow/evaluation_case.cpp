#include "cdscore/workflow/evaluation_case.h"

#include <tbb/parallel_invoke.h>

#include "cdscore/annotation/read.h"
#include "cdscore/spatial/detection.h"

#include <algorithm>

namespace cdscore {
namespace {

// The same path as `detect`, tissue mask and artefacts included, so the figures are a user's.
Detections Predict(const Slide& slide, Mpp mpp, const Shape& fields, const CellDetector& finder,
                   const std::string& marker) {
  const TissueDetection survey = TissueDetection::Of(slide, mpp);

  return finder.Find({.survey = survey,
                      .wanted = TissueInFields(survey, fields),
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

bool HoldsOnlyImmune(const fs::path& predictions) {
  const fs::path folder = predictions.parent_path();
  return predictions.filename() == kCellsFile && fs::exists(folder / kSummaryFile) &&
         Detection::LoadSummary(folder).HasOnlyImmune();
}

double ImmuneCount(const Cells& cells) {
  return static_cast<double>(CountByClass(cells)[Index(CellClass::kImmune)]);
}

// With only a count to go by, all that can be shown is what was found.
ErrorField CountedField(const Cells& found, int count, const Box& extent, Mpp mpp) {
  constexpr Microns kWidestShown{600};
  if (mpp.ToMicrons(extent.Width()) > kWidestShown) return {};
  ErrorField field{Format(": {} immune cells were counted", count),
                   std::abs(ImmuneCount(found) - count),
                   mpp,
                   {extent}};
  for (const Cell& cell : found) {
    if (cell.type == CellClass::kImmune)
      field.marks.emplace_back(cell.centre, ErrorField::kUnjudged);
  }
  field.caption += Format(", and {} found", field.marks.size());
  return field;
}

}  // namespace

CaseResult EvaluateCase(const EvaluationCase& image, const CaseContext& context) {
  const DatasetEntry& entry = image.entry;
  if (entry.cells.empty() && !entry.count)
    throw Error(entry.image,
                "has neither cells nor a count in the manifest; label it, or leave it out");
  std::optional<Slide> slide;
  if (!entry.image.empty()) slide.emplace(entry.image);
  const auto [frame, mpp] = FrameOf(image, slide, context);
  const Shape fields = entry.regions.empty() ? Shape() : ReadFields(entry.regions, frame);

  Cells truth;
  Detections found;
  const auto read = [&](const fs::path& path) {
    return path.empty() ? Cells() : ReadCells(path, frame, context.labels.classes);
  };
  tbb::parallel_invoke([&] { truth = read(entry.cells); },
                       [&] { found.cells = read(image.predictions); });
  if (slide && context.finder != nullptr)
    found = Predict(*slide, mpp, fields, *context.finder, context.labels.marker);
  CaseResult result{.true_immune = CountByClass(truth)[Index(CellClass::kImmune)],
                    .model = found.model};
  const bool had_truth = !truth.empty();
  for (Cells* cells : {&truth, &found.cells, &found.weak_cells}) KeepWithin(fields, *cells);
  if (had_truth && truth.empty())
    throw Error(entry.regions,
                Format("holds none of the cells of {}; check that they belong together",
                       entry.cells.string()));

  if (found.likelihood != nullptr || HoldsOnlyImmune(image.predictions)) KeepImmune(truth);
  const Completeness complete = context.labels.CompleteClasses();
  Outcomes& outcomes = result.outcomes;
  if (!entry.cells.empty()) {
    const CellComparison comparison = CompareCells(truth, found.cells, found.weak_cells,
                                                   context.comparison.Protocol(mpp), complete);
    outcomes = comparison.outcomes;
    result.worst = ErrorField::Worst(truth, found.cells, comparison.partners, complete, mpp);
  } else if (slide) {
    result.worst =
        CountedField(found.cells, entry.count.value_or(0), ToBox(slide->Info().bounds), mpp);
  }
  result.worst.caption.insert(0, entry.name);
  outcomes.images = 1;
  const bool classified = truth.empty() || std::ranges::any_of(truth, IsClassified, &Cell::type);
  if (entry.count || (complete[Index(CellClass::kImmune)] && classified)) {
    outcomes.true_counts = {entry.count ? *entry.count : ImmuneCount(truth)};
    outcomes.found_counts = {ImmuneCount(found.cells)};
  }
  return result;
}

}  // namespace cdscore
