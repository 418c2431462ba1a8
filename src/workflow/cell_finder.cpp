#include "cdscore/workflow/cell_finder.h"

#include "cdscore/core/text.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/tissue/focus.h"

namespace cdscore {
namespace {

bool UsesInt8(const FinderSettings& settings, bool all_compact) {
  const bool possible = settings.device == "cpu" && Int8IsAvailable() && all_compact;
  if (settings.precision == "int8" && !possible) {
    throw UsageError(
        "--precision int8 needs a compact model and --device cpu on an x86 CPU with AVX2; use "
        "float32");
  }
  return possible && settings.precision != "float32";
}

// An ensemble's cells are those of its members that survive suppression by each other.
void MergeEnsemble(Findings& findings, const Json& members, SuppressionRule rule) {
  findings.cells = SuppressWeaker(findings.cells, rule);
  // The weak ones come after all accepted cells, whatever their scores.
  Cells all = findings.cells;
  for (Cell& cell : all) cell.score += 2;
  all.insert(all.end(), findings.weak_cells.begin(), findings.weak_cells.end());
  findings.weak_cells = SuppressWeaker(all, rule);
  std::erase_if(findings.weak_cells, [](const Cell& cell) { return cell.score >= 2; });
  std::vector<std::string> names;
  std::string hashes;
  for (const Json& member : members) {
    names.push_back(member.at("name"));
    hashes += member.at("sha256").get<std::string>();
  }
  findings.model = {{"name", Join(names, " + ")}, {"sha256", Sha256(hashes)}, {"members", members}};
}

// A tile that a file leaves out decodes as white. Where the overview shows tissue that is damage,
// and it would pass for tissue without cells.
void RequirePixelsWhereTissueShows(const Slide& slide, const Overview& overview,
                                   const SlideView& view, const Tile& tile, const cv::Mat& window) {
  constexpr int kProbe = 64;
  for (int y = tile.core.y; y + kProbe <= tile.core.br().y; y += kProbe / 2) {
    for (int x = tile.core.x; x + kProbe <= tile.core.br().x; x += kProbe / 2) {
      const cv::Rect probe(x, y, kProbe, kProbe);
      const cv::Mat pixels = window(probe - tile.window.tl());
      if (pixels.at<cv::Vec3b>(0, 0) != cv::Vec3b::all(255) || (probe & view.Bounds()) != probe ||
          cv::mean(pixels)[1] < 255)
        continue;
      const Point centre = ToBox(probe).Centre() * view.Downsample();
      if (overview.rgb.at<cv::Vec3b>(overview.raster.PixelAt(centre))[1] < 215) {
        throw DamagedAt(slide.Path(), {centre.x, centre.y},
                        "the overview shows tissue, but the image data is missing");
      }
    }
  }
}

}  // namespace

void FinderSettings::Declare(Options& options) {
  options.Add("model", models,
              "A built-in model or a model file; several make an ensemble [by the stain]");
  options.Add("stain", stain, "Overrule the stain that is seen").OneOf({"ihc", "he"});
  options.Add("device", device, "Where the network runs").OneOf({"cpu", "cuda"});
  options.Add("precision", precision, "The network's arithmetic [int8 where the CPU has it]")
      .OneOf({"int8", "float32"});
  options.Add("artefacts", artefacts, "Leave out ink, pigment, dark folds and blur");
  options.Add("tile_px", grid.core, "A tile's side without its margin, in the model's pixels")
      .Within(128, 4096);
  options.Add("tile_margin_px", grid.margin, "What the network sees beyond a tile").Within(32, 512);
  options.Add("tile_shift_px", grid.shift, "Move the grid of tiles, to check for seams")
      .Within(0, 4096);
}

CellFinder::CellFinder(FinderSettings settings) : settings_(std::move(settings)) {
  if ((settings_.grid.core | settings_.grid.margin | settings_.grid.shift) % kTileStride != 0) {
    throw UsageError("--tile-px, --tile-margin-px and --tile-shift-px must be multiples of 32");
  }
  for (const ModelName& name : settings_.models) {
    if (members_.emplace_back(LoadModel(name)).loaded.model.stain !=
        members_[0].loaded.model.stain) {
      throw UsageError("the models of an ensemble must be for one stain");
    }
  }
  if (settings_.models.empty()) {
    for (const BuiltinModel& builtin : BuiltinModels())
      members_.emplace_back(LoadModel({std::string(builtin.name)}));
  }
  int8_ = UsesInt8(settings_, std::ranges::all_of(members_, [](const Member& member) {
                     return member.loaded.model.IsCompact();
                   }));
  identity_ = RecordOf(settings_);
  identity_["precision"] = int8_ ? "int8" : "float32";
  identity_["model"] = Json::array();
  for (const Member& member : members_) identity_["model"].push_back(member.loaded.sha256);
}

Stain CellFinder::ChooseStain(const fs::path& path, std::optional<Stain> seen,
                              const std::string& marker) const {
  const Stain usual = marker.empty() ? members_[0].loaded.model.stain : Stain::kIhc;
  const Stain stain = settings_.stain ? StainNamed(*settings_.stain) : seen.value_or(usual);
  const std::string verdict = (settings_.stain ? "is given as " : "looks like ") + Title(stain);
  if (stain != Stain::kIhc && !marker.empty()) {
    throw Error(path, verdict + ", but the marker " + Quoted(marker) +
                          " means IHC; check the slide, or give --stain ihc");
  }
  if (std::ranges::none_of(
          members_, [&](const Member& member) { return member.loaded.model.stain == stain; })) {
    const Stain other = members_[0].loaded.model.stain;
    throw Error(path, verdict + ", but the model is for " + Title(other) + "; give a --model for " +
                          Title(stain) + " or, if the slide is " + Title(other) + ", --stain " +
                          Name(other));
  }
  return stain;
}

const Detector& CellFinder::DetectorOf(Member& member) const {
  std::call_once(member.built, [&] {
    const Model& model = member.loaded.model;
    const int side = settings_.grid.core + 2 * settings_.grid.margin;
    member.detector = std::make_unique<Detector>(
        model, int8_ ? MakeInt8Runtime(model, side) : MakeFloatRuntime(model, settings_.device),
        settings_.grid);
  });
  return *member.detector;
}

Findings CellFinder::Find(const Request& request) const {
  const Survey& survey = request.survey;
  const Raster& raster = survey.overview.raster;
  Findings findings{ChooseStain(request.slide.Path(), survey.stain, request.marker)};
  LogDetail("finding artefacts");
  findings.artefacts =
      settings_.artefacts
          ? FindArtefacts(survey.overview, survey.tissue, findings.stain) & request.wanted
          : cv::Mat::zeros(raster.size, CV_8U);
  findings.searched = {raster, request.wanted & (findings.artefacts == 0)};

  FocusMeter focus(raster.extent, survey.mpp);
  SearchArea area{request.slide, survey.mpp, findings.searched, {}, request.progress_label};
  area.inspect = [&](const SlideView& view, const Tile& tile, const cv::Mat& window) {
    RequirePixelsWhereTissueShows(request.slide, survey.overview, view, tile, window);
    if (settings_.artefacts) focus.Measure(view, tile, window);
  };
  Json described = Json::array();
  SuppressionRule rule;
  for (Member& member : members_) {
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
    if (described.size() == 1) rule = SuppressionOf(model, survey.mpp);
    area.inspect = {};
  }
  findings.model = described[0];
  if (described.size() > 1) MergeEnsemble(findings, described, rule);
  findings.model["precision"] = identity_.at("precision");

  LogDetail("leaving out blur");
  const cv::Mat blurred = focus.Blurred(raster) & findings.searched.pixels;
  findings.artefacts.setTo(static_cast<int>(Artefact::kBlur), blurred);
  findings.searched.pixels.setTo(0, blurred);
  findings.searched.RemoveCornerContacts();
  for (Cells* cells : {&findings.cells, &findings.weak_cells}) {
    std::erase_if(*cells,
                  [&](const Cell& cell) { return !findings.searched.Contains(cell.centre); });
  }
  return findings;
}

}  // namespace cdscore
