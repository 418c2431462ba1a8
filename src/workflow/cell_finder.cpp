#include "cdscore/workflow/cell_finder.h"

#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/tissue/background.h"
#include "cdscore/tissue/focus.h"

namespace cdscore {
namespace {

// An ensemble's cells are those of its members that survive suppression by each other.
void MergeEnsemble(Findings& findings, const Json& members, SuppressionRule rule) {
  findings.cells = SuppressWeaker(findings.cells, rule);
  // The weak ones come after all accepted cells, whatever their scores.
  findings.weak_cells =
      SuppressWeaker(Unsuppressed(findings.weak_cells, findings.cells, rule), rule);
  std::vector<std::string> names;
  std::string hashes;
  for (const Json& member : members) {
    names.push_back(member.at("name"));
    hashes += member.at("sha256").get<std::string>();
  }
  findings.model = {{"name", Join(names, " + ")}, {"sha256", Sha256(hashes)}, {"members", members}};
}

}  // namespace

CellFinder::CellFinder(FinderSettings settings) : settings_(std::move(settings)) {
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

StainChoice CellFinder::ChooseStain(const Survey& survey, const std::string& marker) const {
  std::vector<Stain> served;
  for (const Member& member : members_) served.push_back(member.loaded.model.stain);
  return settings_.ChooseStain(survey, marker, served, "model");
}

const Detector& CellFinder::DetectorOf(const Member& member) const {
  const Model& model = member.loaded.model;
  return member.detector.Get([&] {
    return std::make_unique<Detector>(model, settings_.RuntimeOf(model, identity_), settings_.grid);
  });
}

Findings CellFinder::Find(const Request& request) const {
  const Survey& survey = request.survey;
  const Raster& raster = survey.overview.raster;
  Findings findings{survey.WithoutArtefacts(request.wanted, ChooseStain(survey, request.marker),
                                            settings_.artefacts)};

  FocusMeter focus(raster.extent, survey.mpp);
  Slide slide = survey.slide.Recoloured(findings.as_dab);
  if (findings.stain == Stain::kIhc)
    slide = slide.Recoloured(WithoutBackground(findings.overview, findings.mask));
  SearchArea area{slide,
                  survey.mpp,
                  findings.mask,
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
    if (model.stain != findings.stain) continue;
    LogDetail("finding cells with the model " + model.name);
    Cells cells = DetectorOf(member).Detect(area, request.with_weak_cells);
    if (request.with_weak_cells) {
      const auto weak = std::ranges::stable_partition(
          cells, [&](const Cell& cell) { return model.Accepts(cell); });
      findings.weak_cells.insert(findings.weak_cells.end(), weak.begin(), weak.end());
      cells.erase(weak.begin(), weak.end());
    }
    cells.insert(cells.begin(), findings.cells.begin(), findings.cells.end());
    findings.cells = std::move(cells);
    described.push_back(Describe(member.loaded));
    // Likelihood maps place one cell further apart than their own cells can lie.
    if (described.size() == 1)
      rule = model.FindsOnlyImmune() ? SuppressionRule{survey.mpp.ToPixels({3})}
                                     : SuppressionOf(model, survey.mpp);
    if (model.FindsOnlyImmune()) findings.likelihood = &DetectorOf(member);
    area.inspect = {};
  }
  findings.model = described[0];
  if (described.size() > 1) MergeEnsemble(findings, described, rule);
  findings.model["precision"] = identity_.at("precision");

  LogDetail("leaving out blur");
  const cv::Mat blurred = focus.Blurred(raster) & findings.mask.pixels;
  findings.artefacts.setTo(static_cast<int>(Artefact::kBlur), blurred);
  findings.mask.pixels.setTo(0, blurred);
  findings.mask.RemoveCornerContacts();
  for (Cells* cells : {&findings.cells, &findings.weak_cells}) {
    std::erase_if(*cells, [&](const Cell& cell) { return !findings.mask.Contains(cell.centre); });
  }
  return findings;
}

}  // namespace cdscore
