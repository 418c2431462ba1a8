#include "cdscore/analysis/cell_detector.h"

#include <memory>

#include "cdscore/core/marker.h"
#include "cdscore/detect/ensemble.h"
#include "cdscore/io/log.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/background.h"
#include "cdscore/tissue/focus.h"

namespace cdscore {

CellDetector::CellDetector(ModelSettings settings) : settings_(std::move(settings)) {
  const bool by_stain = settings_.models.empty();
  std::vector<const LoadedModel*> loaded;
  for (const ModelName& name :
       by_stain ? std::vector<ModelName>{{"ihc"}, {"he"}} : settings_.models) {
    const Member& member = members_.emplace_back(LoadModel(name, ResultKind::kCells));
    loaded.push_back(&member.loaded);
    const Model& model = member.loaded.model;
    const Model& first = loaded[0]->model;
    if (!by_stain && (model.stain != first.stain || model.Classes() != first.Classes() ||
                      model.GivesMap() != first.GivesMap()))
      throw UsageError(
          "the models of an ensemble must be for one stain, and find the same classes");
  }
  identity_ = settings_.IdentityOf(ResultKind::kCells, "detect", loaded);
}

StainChoice CellDetector::ChooseStain(const TissueDetection& detected,
                                      const std::string& marker) const {
  std::vector<Stain> served;
  for (const Member& member : members_) served.push_back(member.loaded.model.stain);
  return settings_.ChooseStain(detected, marker, served, "model");
}

const Detector& CellDetector::DetectorOf(const Member& member) const {
  const Model& model = member.loaded.model;
  return member.detector.Get([&] {
    return std::make_unique<Detector>(model, settings_.RuntimeOf(model, identity_), settings_.grid);
  });
}

Detections CellDetector::Find(const Request& request) const {
  const TissueDetection& detected = request.detected;
  const Raster& raster = detected.overview.raster;
  const StainChoice stain = ChooseStain(detected, request.marker);
  Detections found{detected.WithoutArtefacts(request.wanted, stain, settings_.artefacts)};
  Slide slide = detected.slide.Recoloured(found.as_dab);
  if (found.stain == Stain::kIhc)
    slide = slide.Recoloured(WithoutBackground(found.overview, found.mask));

  std::vector<const Detector*> detectors;
  std::vector<ModelRecord> records;
  for (const Member& member : members_) {
    if (member.loaded.model.stain != found.stain) continue;
    detectors.push_back(&DetectorOf(member));
    records.push_back(ModelRecord::Of(member.loaded));
  }
  found.model = ModelRecord::OfAll(records);
  found.model.precision = identity_.Precision();
  if (const Detector* last = detectors.back(); last->GetModel().GivesMap()) {
    found.show_likelihood = [last, slide, mpp = detected.mpp](const Box& field) {
      return last->ShowLikelihood(slide, mpp, field);
    };
  }

  BlurDetector blur(raster.extent, detected.mpp);
  const auto inspect = [&](const SlideView& view, const Tile& tile, const cv::Mat& window) {
    detected.RequirePixelsWhereTissueShows(view, tile, window);
    if (settings_.artefacts) blur.Measure(view, tile, window);
  };
  const SearchArea area{.slide = slide,
                        .mpp = detected.mpp,
                        .mask = found.mask,
                        .inspect = inspect,
                        .progress_label = request.progress_label,
                        .immune_marker = MarksImmuneCells(request.marker),
                        .measurements = CellMeasurementsFor(found.stain)};
  EnsembleCells cells = DetectTogether(detectors, area, request.with_weak_cells);
  found.table = std::move(cells.accepted);
  found.weak_cells = std::move(cells.weak);

  LogDetail("leaving out blur");
  const cv::Mat blurred = blur.Blurred(raster) & found.mask.pixels;
  found.artefacts.setTo(static_cast<int>(Artefact::kBlur), blurred);
  found.mask.pixels.setTo(0, blurred);
  found.mask.RemoveCornerContacts();
  const auto is_analysed = [&](const Cell& cell) { return found.mask.Contains(cell.centre); };
  found.table.KeepIf(is_analysed);
  std::erase_if(found.weak_cells, std::not_fn(is_analysed));
  return found;
}

}  // namespace cdscore
