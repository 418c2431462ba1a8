
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <memory>

#include "cdscore/analysis/cell_detector.h"
#include "cdscore/analysis/gallery.h"
#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/summarise.h"
#include "cdscore/core/marker.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/spatial/density_map.h"
#include "cdscore/tissue/staining.h"

namespace cdscore {
namespace {

std::vector<std::pair<int, RegionTotals>> TotalsByPiece(const SlideResult& result,
                                                        const PieceMap& map) {
  std::vector<RegionTotals> by_number(map.Count() + 1);
  for (const Cell& cell : result.cells.cells) by_number[map.NumberAt(cell.centre)].Add(cell);
  std::vector<std::pair<int, RegionTotals>> pieces;
  for (const Piece& piece : result.tissue.pieces) {
    by_number[piece.number].area_mm2 = result.tissue.mpp.ToMm2(Area(piece.shape));
    pieces.emplace_back(piece.number, by_number[piece.number]);
  }
  return pieces;
}

// The fields with the most cells of each class, in whole rows of three.
std::vector<Snapshot> ShowFields(const TissueDetection& detected, const Detections& found) {
  const Raster grid = FieldGrid(detected);
  const std::vector<CellClass>& classes = found.table.classes.Classes();
  std::vector<cv::Mat> counts;
  for (size_t i = 0; i < classes.size() || i % 3 != 0; ++i)
    counts.push_back(CountsOn(grid, found.table.cells, classes[i % classes.size()]));
  if (found.show_likelihood) return PickFields(grid, counts, found.show_likelihood);
  return PickFields(grid, counts,
                    [&](const Box& field) { return Snapshot::Of(detected.slide, field, 1000); });
}

bool IsBuiltIn(const ModelRecord& model) {
  static const std::string kUsual = Sha256(FindBuiltinModel("ihc")->bytes);
  static const std::string kForOtherMarkers = Sha256(FindBuiltinModel("ihc-markers")->bytes);
  return model.sha256 == kUsual || model.sha256 == kForOtherMarkers;
}

CellFigures FiguresOf(const Detections& found, const Marker& marker, Mpp mpp) {
  CellFigures figures{.classes = found.table.classes,
                      .total = {mpp.ToMm2(found.mask.Area())},
                      .from_likelihood_map = static_cast<bool>(found.show_likelihood),
                      .marker = marker,
                      .positive_area_mm2 = found.positive_area_mm2,
                      .epithelium_model = found.epithelium_model};
  for (const Cell& cell : found.table.cells) figures.total.Add(cell);
  if (found.epithelium) figures.epithelium_area_mm2 = mpp.ToMm2(found.epithelium->Area());
  // What the table of markers says of validation holds for one model alone.
  if (!IsBuiltIn(found.model) || found.model.name != "ihc") figures.marker.validated_on.clear();
  return figures;
}

class CellMethod : public SlideMethod {
 public:
  explicit CellMethod(const ModelSettings& settings) : detector_(settings) {}

  const MethodIdentity& Identity() const override { return detector_.Identity(); }

  TissueDetection Preview(const Slide& slide, const AnalysisSettings& settings) const override {
    Marker::Named(settings.marker, settings.own_markers);
    TissueDetection detected = TissueDetection::Of(slide, settings.GivenMpp());
    detector_.ChooseStain(detected, settings.marker);
    return detected;
  }

  SlideResult Analyse(const SlideInput& input) const override {
    const Marker marker = Marker::Named(input.settings.marker, input.settings.own_markers);
    const RequestedRegion requested(input);
    Detections found =
        detector_.Find({requested.detected, requested.wanted, marker, input.progress_label});

    LogDetail("summarising");
    const ClassSet& classes = detector_.Classes();
    PositivityRule().Apply(found.table, marker);
    CellFigures figures = FiguresOf(found, marker, requested.detected.mpp);
    const bool counts_stained_cells =
        found.stain == Stain::kIhc && marker.immune && classes.Has(CellClass::kImmune);
    SlideResult result;
    std::vector<Snapshot> fields;
    Staining staining;
    Gallery gallery;
    std::optional<Shape> epithelium;
    tbb::parallel_invoke([&] { result = SummariseTissue(requested, found, marker.immune); },
                         [&] {
                           if (counts_stained_cells)
                             figures.stained_area = StainedArea::Of(found.overview, found.mask);
                         },
                         [&] {
                           fields = ShowFields(requested.detected, found);
                           gallery = MakeGallery(requested.detected.slide, requested.detected.mpp,
                                                 found.table, marker);
                           if (found.epithelium) epithelium = found.epithelium->Outline();
                           // Its warnings take it that every nucleus is found, and that only immune
                           // cells are stained.
                           if (classes.Has(CellClass::kTumor) && classes.Has(CellClass::kOther))
                             staining = JudgeStaining(found.overview, found.table.cells,
                                                      found.stain, figures.total.area_mm2);
                         });
    result.cells = std::move(found.table);
    result.fields = std::move(fields);
    result.gallery = std::move(gallery);
    result.tissue.epithelium = std::move(epithelium);
    figures.pieces = TotalsByPiece(result, requested.pieces);
    figures.haematoxylin_density = staining.haematoxylin;
    figures.dab_density = staining.dab;

    SlideSummary& summary = result.summary;
    std::ranges::copy(staining.warnings, back_inserter(summary.warnings));
    if (figures.stained_area) {
      if (const auto reason = CheckCountAgainstStain(figures.total.counts, *figures.stained_area))
        summary.held.push_back(*reason);
    }
    if (!marker.name.empty() && figures.marker.validated_on.empty() && IsBuiltIn(found.model))
      summary.warnings.push_back(
          Format("The model has not been validated on {}. Check its calls in the report's gallery.",
                 marker.name));
    summary.model = found.model;
    summary.figures = figures;
    return result;
  }

 private:
  CellDetector detector_;
};

}  // namespace

std::unique_ptr<SlideMethod> MakeCellMethod(const AnalysisSettings& settings) {
  return std::make_unique<CellMethod>(settings.models);
}

}  // namespace cdscore
