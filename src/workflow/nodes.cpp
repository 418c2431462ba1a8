#include "cdscore/annotation/read.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/report/node_report.h"
#include "cdscore/workflow/cohort_runner.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/slide_call.h"

#include <algorithm>

namespace cdscore {
namespace {

// The rows of nodes.csv and of node-measures.csv.
struct NodeRows {
  Json slides = Json::array();
  Json nodes = Json::array();

  // `state` stands in for the verdict of a slide that has no summary.
  Json& Add(const std::string& slide, const std::string& folder, const Json& summary,
            const std::string& state, const std::string& error) {
    Json& row = slides.emplace_back(Json{
        {"slide", slide}, {"verdict", summary.is_null() ? state : TextAt(summary, "/verdict")}});
    for (const std::string figure :
         {"score", "conventional", "node_count", "node_area_mm2", "tissue_area_mm2"})
      row[figure] = At(summary, "/" + figure);
    row.update({{"error", error}, {"folder", summary.is_null() ? "" : folder}});
    for (const Json& node : At(summary, "/nodes"))
      nodes.emplace_back(Json{{"slide", slide}}).update(node);
    return row;
  }
};

class NodesCommand : public Command {
 public:
  void Declare(Options& options) override {
    ModelSettings& finder = call_.settings.finder;
    options
        .Add("slides", call_.slides,
             "H&E slides or overviews; or one cohort manifest, or one folder")
        .Positional();
    options.Add("model", model_,
                "A node model. There is no default: train one on slides with outlined nodes, as in "
                "the example");
    options.Add("mpp", mpp_, "The resolution in um/px, if the slide states none or a wrong one")
        .Within(kFinestMpp.value, kCoarsestOverviewMpp.value);
    options.Add("stain", finder.stain, "Overrule the stain that is seen").OneOf({"he"});
    options.Add("device", finder.device, "Where the network runs").OneOf({"cpu", "cuda"});
    options.Add("shard", shard_, "With a manifest: do only this share of the slides, as I/N")
        .Unrecorded();
  }

  Outcome Run(const Output& output) override {
    call_.Check("nodes");
    if (model_) call_.settings.finder.models = {*model_};
    if (mpp_) call_.settings.mpp = Mpp{*mpp_};
    const std::unique_ptr<SlideMethod> method = MakeNodeMethod(call_.settings.finder);
    const fs::path& first = call_.slides[0];
    if (call_.slides.size() == 1 && (fs::is_directory(first) || IsNamedLikeAnnotation(first)))
      return RunCohort(*method, output);
    if (shard_) throw UsageError("--shard needs a manifest or a folder of slides");

    ResultFolder result(output.At(output.Folder()), kRecord,
                        {Options(*this).Record(), method->Identity()});
    const std::vector<SlideOutcome> outcomes = call_.Run(*method, output);
    NodeRows rows;
    for (size_t i = 0; i < outcomes.size(); ++i) {
      const fs::path& slide = call_.slides[i];
      rows.Add(slide.filename(), FolderNameOf(slide), outcomes[i].result.summary,
               Name(SlideStatus::kFailed), outcomes[i].error);
    }
    return Commit(rows, result, output);
  }

 private:
  static constexpr const char* kRecord = "nodes.json";

  Outcome RunCohort(const SlideMethod& method, const Output& output) {
    const fs::path& manifest = call_.slides[0];
    const Shard shard = Shard::Parse(shard_.value_or("1/1"));
    call_.settings.marker = "HE";  // so that a patient may have many slides
    const Cohort cohort(manifest, output.Folder(), call_.settings, method.Identity(),
                        kCoarsestOverviewMpp);
    cohort.RequireSoundManifest();
    cohort.CreateFolder();
    // The tables follow the cohort as it advances.
    ResultFolder result(output.At(output.Folder()), kRecord, manifest.filename());
    std::vector<size_t> unfinished = RowsOf(cohort, shard);
    std::erase_if(unfinished,
                  [&](size_t i) { return !cohort.StateOf(cohort.Rows()[i]).IsUnfinished(); });
    LogInfo(Format("{} slides to do", unfinished.size()));
    const bool failed = RunRows(cohort, method, unfinished, output) > 0;

    const std::vector<SlideState> states = cohort.States();
    if (const auto pending = std::ranges::count(states, SlideStatus::kPending, &SlideState::status);
        pending > 0 && shard_)
      return {
          Format("{} slides are left to other shards; the last one writes the tables.\n", pending),
          failed};
    NodeRows rows;
    for (size_t i = 0; i < states.size(); ++i) {
      const CohortRow& row = cohort.Rows()[i];
      Json& added = rows.Add(row.slide_text, row.name, states[i].summary, Name(states[i].status),
                             states[i].error);
      added["patient"] = row.patient;
      for (size_t column = 0; column < row.extras.size(); ++column) {
        const std::string& name = cohort.GetManifest().extra_columns[column];
        added[added.contains(Lower(name)) ? "manifest_" + name : name] = row.extras[column];
      }
    }
    return {Commit(rows, result, output).text, failed};
  }

  Outcome Commit(const NodeRows& rows, ResultFolder& result, const Output& output) {
    constexpr size_t kMaxListed = 30;
    result.Write("nodes.csv", ToCsv(TableOf(rows.slides)));
    std::vector<std::pair<std::string, std::string>> columns;
    for (const std::string name :
         {"slide", "node", "score", "area_mm2", "major_axis_mm", "minor_axis_mm", "x", "y"})
      columns.emplace_back(name, "/" + name);
    result.Write("node-measures.csv", ToCsv(TableOf(rows.nodes, columns)));
    NodeContactSheet(rows.slides, output.Folder()).WriteTo(result);
    Json verdicts = Json::object();
    for (const Json& row : rows.slides)
      verdicts[TextAt(row, "/verdict")] = verdicts.value(TextAt(row, "/verdict"), 0) + 1;
    result.Commit(
        {{"verdicts", verdicts}, {"versions", Versions()}, {"config", Options(*this).Record()}});
    const Table table = rows.slides.size() > kMaxListed
                            ? TableOf(Json::array({verdicts}))
                            : TableOf(rows.slides, {{"slide", "/slide"},
                                                    {"verdict", "/verdict"},
                                                    {"score", "/score"},
                                                    {"conventional", "/conventional"},
                                                    {"nodes", "/node_count"},
                                                    {"area_mm2", "/node_area_mm2"}});
    return {ToText(table) + "\nReport: " + (output.Folder() / "report.html").string() + "\n",
            verdicts.contains(Name(SlideStatus::kFailed))};
  }

  SlideCall call_;
  std::optional<ModelName> model_;
  std::optional<double> mpp_;
  std::optional<std::string> shard_;
};

}  // namespace

std::unique_ptr<Command> MakeNodesCommand() { return std::make_unique<NodesCommand>(); }

}  // namespace cdscore
