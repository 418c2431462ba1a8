#include <ranges>

#include "cdscore/batch/shard.h"
#include "cdscore/report/evaluation_report.h"
#include "cdscore/report/study_report.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/study_runner.h"

namespace cdscore {
namespace {

// Another command's settings, as one key of a config.
template <std::unique_ptr<Command> (*kMake)()>
struct SettingsOf {
  std::shared_ptr<Command> command = kMake();
  void Declare(Options& options) const { command->Declare(options); }
};

void AddRows(const StudyRun& run, const Json& metrics, Json& rows) {
  for (const Json& tested : At(metrics, "/per_indication")) {
    Json& row = rows.emplace_back(Json{{"run", run.name},
                                       {"experiment", run.experiment},
                                       {"trained_on", run.trained_on},
                                       {"size", run.size},
                                       {"repeat", run.repeat},
                                       {"tested_on", tested.at("name")}});
    for (const CellClass type : kClasses)
      row["ap_" + Name(type)] = At(tested, "/classes/" + Name(type) + "/ap");
    row.update({{"map", tested.at("map")},
                {"detection_f1", At(tested, "/detection/f1")},
                {"count_qwk", At(tested, "/counts/qwk")},
                {"count_mae", At(tested, "/counts/mae")}});
  }
}

class StudyCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("dataset", data_, "The data set, with train, val and test splits");
    options.Add("source", design_.source, "The indication that the ablation trains on");
    options.Add("sizes", design_.sizes, "The numbers of training groups in the ablation")
        .Within(1, 1e4);
    options
        .Add("fine_tuned_sizes", design_.fine_tuned_sizes, "Those whose models are also fine-tuned")
        .Within(1, 1e4);
    options
        .Add("matrix_size", design_.matrix_size,
             "The most training groups in the train-by-test matrix; 0 for none")
        .Within(0, 1e4);
    options.Add("repeats", design_.repeats, "Runs of each setting").Within(1, 1000);
    options.Add("seed", design_.seed, "Decides which groups each run trains on");
    options.Add("training", training_, "Settings of train").ConfigOnly();
    options.Add("fine_tuning", fine_tuning_, "Settings of train, for fine-tuning").ConfigOnly();
    options.Add("evaluation", evaluation_, "Settings of evaluate").ConfigOnly();
    options
        .Add("shard", shard_,
             "Do only this share of the runs, as I/N; the last to finish writes the results")
        .Unrecorded();
  }

  bool TakesConfigFirst() const override { return true; }

  Outcome Run(const Output& output) override {
    if (data_.path.empty())
      throw UsageError("study needs a config with a dataset; try configs/study-lysto.yaml");
    const Shard shard = Shard::Parse(shard_.value_or("1/1"));
    const Json config = Options(*this).Record();
    const StudyRunner runner(
        data_, {config.at("training"), config.at("fine_tuning"), config.at("evaluation")},
        output.At(output.Folder()));
    const std::vector<std::vector<StudyRun>> chains = PlanStudy(design_, runner.TrainingGroups());
    if (chains.empty()) throw UsageError("the study has no runs; give sizes or a matrix_size");
    fs::create_directories(output.Folder());
    ResultFolder result(output.At(output.Folder()), "study.json", {config, runner.Digest()});
    for (size_t i = 0; i < chains.size(); ++i) {
      if (shard.Holds(i))
        std::ranges::for_each(chains[i], [&](const StudyRun& run) { runner.Finish(run); });
    }

    Json rows = Json::array();
    Json protocol;
    for (const StudyRun& run : chains | std::views::join) {
      const Json metrics = runner.MetricsOf(run);
      if (metrics.is_null()) return {"This shard is done; other runs are still to do.\n"};
      AddRows(run, metrics, rows);
      protocol = metrics.at("protocol");
    }
    std::vector<std::pair<std::string, std::string>> columns;
    for (const auto& [name, value] : rows.at(0).items()) columns.emplace_back(name, "/" + name);
    const Table summary = StudySummary(rows);
    result.Write("results.csv", ToCsv(TableOf(rows, columns)));
    result.Write("summary.csv", ToCsv(summary));
    StudyReport(rows, "On the test split. " + MatchingText(protocol)).WriteTo(result);
    result.Commit({{"versions", Versions()}, {"config", config}});
    return {ToText(summary)};
  }

 private:
  SourceSettings data_;
  StudyDesign design_;
  SettingsOf<MakeTrainCommand> training_;
  SettingsOf<MakeTrainCommand> fine_tuning_;
  SettingsOf<MakeEvaluateCommand> evaluation_;
  std::optional<std::string> shard_;
};

}  // namespace

std::unique_ptr<Command> MakeStudyCommand() { return std::make_unique<StudyCommand>(); }

}  // namespace cdscore
