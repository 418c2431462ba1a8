#include "cdscore/analysis/cell_detector.h"

#include <memory>
#include <mutex>

#include "cdscore/core/marker.h"
#include "cdscore/detect/ensemble.h"
#include "cdscore/io/log.h"
#include "cdscore/result/measure.h"
#include "cdscore/spatial/area_tally.h"
#include "cdscore/stain/deconvolution.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/background.h"
#include "cdscore/tissue/focus.h"

namespace cdscore {

namespace {

constexpr const char* kOtherMarkersModel = "ihc-markers";

void MarkEpithelium(CellTable& table, const Mask& epithelium) {
  Measurement column{kInEpitheliumColumn, 0};
  for (Cell& cell : table.cells) {
    cell.in_epithelium = epithelium.Contains(cell.centre) ? 1 : 0;
    column.values.push_back(cell.in_epithelium);
  }
  table.measurements.insert(table.measurements.begin(), std::move(column));
}

// What `stain --method dab` measures, from the tiles that the detector reads anyway.
class PositiveAreaMeter {
 public:
  PositiveAreaMeter(const Raster& raster, Mpp mpp) : raster_(raster), mpp_(mpp) {}

  void Measure(const SlideView& view, const Tile& tile, const cv::Mat& window) {
    std::call_once(started_, [&] { tally_.emplace(raster_, view.Downsample()); });
    const cv::Mat labels =
        DabLabels(window, dab_, kUsualDabThreshold, {mpp_.value * view.Downsample()});
    const cv::Rect core = tile.core & view.Bounds();
    if (tally_ && !core.empty()) tally_->Add(core, labels(core - tile.window.tl()));
  }

  double Mm2Within(const Mask& mask) const {
    if (!tally_) return 0;
    cv::Mat counts;
    tally_->Counts().copyTo(counts, mask.pixels);
    return mpp_.ToMm2(cv::sum(counts)[2] * tally_->Downsample() * tally_->Downsample());
  }

 private:
  Raster raster_;
  Mpp mpp_;
  DabChannel dab_;
  std::once_flag started_;
  std::optional<AreaTally> tally_;
};

}  // namespace

CellDetector::CellDetector(ModelSettings settings) : settings_(std::move(settings)) {
  const bool by_stain = settings_.models.empty();
  std::vector<const LoadedModel*> loaded;
  for (const ModelName& name : by_stain
                                   ? std::vector<ModelName>{{"ihc"}, {"he"}, {kOtherMarkersModel}}
                                   : settings_.models) {
    const Member& member = members_.emplace_back(LoadModel(name, ResultKind::kCells));
    loaded.push_back(&member.loaded);
    const Model& model = member.loaded.model;
    const Model& first = loaded[0]->model;
    if (!by_stain && (model.stain != first.stain || model.Classes() != first.Classes() ||
                      model.GivesMap() != first.GivesMap()))
      throw UsageError(
          "the models of an ensemble must be for one stain, and find the same classes");
  }
  if (settings_.epithelium)
    loaded.push_back(&epithelium_.emplace(LoadEpitheliumModel(settings_.epithelium_model)));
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

bool CellDetector::Serves(const Member& member, Stain stain, const Marker& marker) const {
  const Model& model = member.loaded.model;
  if (model.stain != stain) return false;
  if (!settings_.models.empty() || stain != Stain::kIhc) return true;
  // The usual model is a little better on the markers that it was validated on, and only there.
  const bool is_other_marker = !marker.name.empty() && marker.validated_on.empty();
  return is_other_marker == (model.name == kOtherMarkersModel);
}

Detections CellDetector::Find(const Request& request) const {
  const TissueDetection& detected = request.detected;
  const Raster& raster = detected.overview.raster;
  const StainChoice stain = ChooseStain(detected, request.marker.name);
  Detections found{detected.WithoutArtefacts(request.wanted, stain, settings_.artefacts)};
  Slide slide = detected.slide.Recoloured(found.as_dab);
  if (found.stain == Stain::kIhc)
    slide = slide.Recoloured(WithoutBackground(found.overview, found.mask));

  std::vector<const Detector*> detectors;
  std::vector<ModelRecord> records;
  for (const Member& member : members_) {
    if (!Serves(member, found.stain, request.marker)) continue;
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

  std::optional<EpitheliumMap> map;
  if (epithelium_) {
    LogDetail("mapping the epithelium");
    const Runtime& runtime =
        epithelium_runtime_.Get([&] { return settings_.RuntimeOf(epithelium_->model, identity_); });
    map.emplace(epithelium_->model, runtime, slide, detected.mpp, found.mask, settings_.grid);
    found.epithelium_model = ModelRecord::Of(*epithelium_);
  }
  PositiveAreaMeter positive_area(raster, detected.mpp);
  BlurDetector blur(raster.extent, detected.mpp);
  const auto inspect = [&](const SlideView& view, const Tile& tile, const cv::Mat& window) {
    detected.RequirePixelsWhereTissueShows(view, tile, window);
    if (settings_.artefacts) blur.Measure(view, tile, window);
    if (request.marker.of_macrophages) positive_area.Measure(view, tile, window);
  };
  const SearchArea area{.slide = slide,
                        .mpp = detected.mpp,
                        .mask = found.mask,
                        .inspect = inspect,
                        .progress_label = request.progress_label,
                        .immune_marker = request.marker.immune,
                        .measurements = CellMeasurementsFor(found.stain),
                        .epithelium = map ? &*map : nullptr};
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
  if (request.marker.of_macrophages) found.positive_area_mm2 = positive_area.Mm2Within(found.mask);
  if (map) MarkEpithelium(found.table, found.epithelium.emplace(map->Within(found.mask)));
  return found;
}

}  // namespace cdscore
