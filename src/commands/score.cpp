#include <memory>

#include "cdscore/analysis/scoring.h"
#include "cdscore/commands/commands.h"
#include "cdscore/core/format.h"
#include "cdscore/result/file_names.h"

namespace cdscore {
namespace {

class ScoreCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("result", result_, "The folder that detect made for one slide").Positional();
    options.Add("regions", regions_, "Outlines from QuPath, ImageScope, HALO, ASAP or NDP.view");
    options.Add("cells", cells_,
                "Score this file of cells instead; the regions are then the tissue");
    frame_.Declare(options);
    DeclareClassMap(options, classes_);
    settings_.Declare(options);
  }

  Outcome Run(const Output& output) override {
    if (result_.has_value() == cells_.has_value())
      throw UsageError("score needs either a result folder or --cells");
    if (result_ && (frame_.mpp || frame_.slide))
      throw UsageError("a result folder knows its resolution; --mpp and --slide go with --cells");
    if (cells_ && !regions_)
      throw UsageError("--cells needs --regions, which say where the tissue is");
    const fs::path folder = result_ ? output.out.value_or(*result_) : output.Folder();
    const Destination destination = folder == result_ ? output.AtSlide(folder) : output.At(folder);
    Table regions;
    if (result_) {
      regions = ScoreStoredCells(*result_, regions_, settings_, destination);
    } else {
      const CellFileScoring scoring{cells_.value_or(""), regions_.value_or(""), frame_, classes_,
                                    settings_};
      regions = scoring.Run(Options(*this).Record(), destination);
    }
    return {Format("{}\nReport: {}\n", ToText(regions), (folder / kReportFile).string())};
  }

 private:
  std::optional<fs::path> result_;
  std::optional<fs::path> regions_;
  std::optional<fs::path> cells_;
  FrameSettings frame_;
  ClassMap classes_;
  ScoreSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeScoreCommand() { return std::make_unique<ScoreCommand>(); }

}  // namespace cdscore
