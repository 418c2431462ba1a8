
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <memory>

#include "cdscore/analysis/cell_detector.h"
#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/summarise.h"
#include "cdscore/core/marker.h"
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

class CellMethod : public SlideMethod {
 public:
  explicit CellMethod(const ModelSettings& settings) : detector_(settings) {}

  const MethodIdentity& Identity() const override { return detector_.Identity(); }

  TissueDetection Preview(const Slide& slide, const AnalysisSettings& settings) const override {
    TissueDetection detected = TissueDetection::Of(slide, settings.GivenMpp());
    detector_.ChooseStain(detected, settings.marker);
    return detected;
  }

  SlideResult Analyse(const SlideInput& input) const override {
    const std::string& marker = input.settings.marker;
    const RequestedRegion requested(input);
    Detections found =
        detector_.Find({requested.detected, requested.wanted, marker, input.progress_label});

    LogDetail("summarising");
    const ClassSet& classes = detector_.Classes();
    const double area_mm2 = requested.detected.mpp.ToMm2(found.mask.Area());
    CellFigures figures{.classes = classes,
                        .total = {area_mm2, CountByClass(found.table.cells)},
                        .from_likelihood_map = static_cast<bool>(found.show_likelihood)};
    const bool counts_stained_cells =
        found.stain == Stain::kIhc && MarksImmuneCells(marker) && classes.Has(CellClass::kImmune);
    SlideResult result;
    std::vector<Snapshot> fields;
    Staining staining;
    tbb::parallel_invoke([&] { result = SummariseTissue(requested, found, marker); },
                         [&] {
                           if (counts_stained_cells)
                             figures.stained_area = StainedArea::Of(found.overview, found.mask);
                         },
                         [&] {
                           fields = ShowFields(requested.detected, found);
                           // Its warnings take it that every nucleus is found, and that only immune
                           // cells are stained.
                           if (classes.Has(CellClass::kTumor) && classes.Has(CellClass::kOther))
                             staining = JudgeStaining(found.overview, found.table.cells,
                                                      found.stain, area_mm2);
                         });
    result.cells = std::move(found.table);
    result.fields = std::move(fields);
    figures.pieces = TotalsByPiece(result, requested.pieces);
    figures.haematoxylin_density = staining.haematoxylin;
    figures.dab_density = staining.dab;

    SlideSummary& summary = result.summary;
    std::ranges::copy(staining.warnings, back_inserter(summary.warnings));
    if (figures.stained_area) {
      if (const auto reason = CheckCountAgainstStain(figures.total.counts, *figures.stained_area))
        summary.held.push_back(*reason);
    }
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
