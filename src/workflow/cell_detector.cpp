#include "cdscore/workflow/cell_detector.h"

#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/tissue/background.h"
#include "cdscore/tissue/focus.h"

#include <algorithm>

namespace cdscore {
namespace {

// An ensemble's cells are those of its members that survive suppression by each other.
void MergeEnsemble(Detections& detections, const Json& members, SuppressionRule rule) {
  detections.cells = SuppressWeaker(detections.cells, rule);
  // The weak ones come after all accepted cells, whatever their scores.
  detections.weak_cells =
      SuppressWeaker(Unsuppressed(detections.weak_cells, detections.cells, rule), rule);
  std::vector<std::string> names;
  std::string hashes;
  for (const Json& member : members) {
    names.push_back(member.at("name"));
    hashes += member.at("sha256").get<std::string>();
  }
  detections.model = {
      {"name", Join(names, " + ")}, {"sha256", Sha256(hashes)}, {"members", members}};
}

}  // namespace

CellDetector::CellDetector(ModelSettings settings) : settings_(std::move(settings)) {
  const bool by_stain = settings_.models.empty();
  std::vector<const LoadedModel*> loaded;
  for (const ModelName& name :
       by_stain ? std::vector<ModelName>{{"ihc"}, {"he"}} : settings_.models) {
    const Model& model =
        loaded.emplace_back(&members_.emplace_back(LoadModel(name, Task::kCells)).loaded)->model;
    const Model& first = loaded[0]->model;
    if (!by_stain &&
        (model.stain != first.stain || model.FindsOnlyImmune() != first.FindsOnlyImmune()))
      throw UsageError(
          "the models of an ensemble must be for one stain, and find the same classes");
  }
  identity_ = settings_.IdentityWith(loaded);
}

StainChoice CellDetector::ChooseStain(const TissueDetection& survey,
                                      const std::string& marker) const {
  std::vector<Stain> served;
  for (const Member& member : members_) served.push_back(member.loaded.model.stain);
  return settings_.ChooseStain(survey, marker, served, "model");
}

const Detector& CellDetector::DetectorOf(const Member& member) const {
  const Model& model = member.loaded.model;
  return member.detector.Get([&] {
    return std::make_unique<Detector>(model, settings_.RuntimeOf(model, identity_), settings_.grid);
  });
}

Detections CellDetector::Find(const Request& request) const {
  const TissueDetection& survey = request.survey;
  const Raster& raster = survey.overview.raster;
  Detections detections{survey.WithoutArtefacts(request.wanted, ChooseStain(survey, request.marker),
                                                settings_.artefacts)};

  BlurDetector focus(raster.extent, survey.mpp);
  Slide slide = survey.slide.Recoloured(detections.as_dab);
  if (detections.stain == Stain::kIhc)
    slide = slide.Recoloured(WithoutBackground(detections.overview, detections.mask));
  SearchArea area{slide,
                  survey.mpp,
                  detections.mask,
                  {},
                  request.progress_label,
                  MarksImmuneCells(request.marker)};
  area.inspect = [&](const SlideView& view, const Tile& tile, const cv::Mat& window) {
    survey.RequirePixelsWhereTissueShows(view, tile, window);
    if (settings_.artefacts) focus.Measure(view, tile, window);
  };
  Json described = Json::array();
  SuppressionRule rule;
  for (const Member& member : members_) {
    const Model& model = member.loaded.model;
    if (model.stain != detections.stain) continue;
    LogDetail("finding cells with the model " + model.name);
    Cells cells = DetectorOf(member).Detect(area, request.with_weak_cells);
    if (request.with_weak_cells) {
      const auto weak = std::ranges::stable_partition(
          cells, [&](const Cell& cell) { return model.Accepts(cell); });
      detections.weak_cells.insert(detections.weak_cells.end(), weak.begin(), weak.end());
      cells.erase(weak.begin(), weak.end());
    }
    cells.insert(cells.begin(), detections.cells.begin(), detections.cells.end());
    detections.cells = std::move(cells);
    described.push_back(Describe(member.loaded));
    // Likelihood maps place one cell further apart than their own cells can lie.
    if (described.size() == 1)
      rule = model.FindsOnlyImmune() ? SuppressionRule{survey.mpp.ToPixels({3})}
                                     : SuppressionOf(model, survey.mpp);
    if (model.FindsOnlyImmune()) detections.likelihood = &DetectorOf(member);
    area.inspect = {};
  }
  detections.model = described[0];
  if (described.size() > 1) MergeEnsemble(detections, described, rule);
  detections.model["precision"] = identity_.at("precision");

  LogDetail("leaving out blur");
  const cv::Mat blurred = focus.Blurred(raster) & detections.mask.pixels;
  detections.artefacts.setTo(static_cast<int>(Artefact::kBlur), blurred);
  detections.mask.pixels.setTo(0, blurred);
  detections.mask.RemoveCornerContacts();
  for (Cells* cells : {&detections.cells, &detections.weak_cells}) {
    std::erase_if(*cells, [&](const Cell& cell) { return !detections.mask.Contains(cell.centre); });
  }
  return detections;
}

}  // namespace cdscore
