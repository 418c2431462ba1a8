#include "cdscore/annotation/read.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/frame_settings.h"
#include "cdscore/workflow/scoring.h"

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
    if (result_ && (frame_.mpp || frame_.slide)) {
      throw UsageError("a result folder knows its resolution; --mpp and --slide go with --cells");
    }
    const fs::path folder = result_ ? output.out.value_or(*result_) : output.Folder();
    const Table regions = result_ ? ScoreStoredDetection(*result_, regions_, settings_,
                                                         folder == result_ ? output.AtSlide(folder)
                                                                           : output.At(folder))
                                  : ScoreCells(cells_.value_or(""), output.At(folder));
    return {ToText(regions) + "\nReport: " + (folder / "report.html").string() + "\n"};
  }

 private:
  Table ScoreCells(const fs::path& path, const Destination& destination) {
    if (!regions_) throw UsageError("--cells needs --regions, which say where the tissue is");
    const auto [frame, mpp] = frame_.Resolve({path}, settings_.qupath_crop);
    const OutlineFile outlines = OutlineFile::Read(regions_, frame, settings_);
    const Json cells = {Fingerprint(path), mpp.value, frame.qupath_origin.x, frame.qupath_origin.y,
                        classes_};
    ResultFolder result(
        destination, kScoresFile,
        ScoreInputs(ResultFolder::Digest(cells), OutlineFingerprint(regions_), settings_));
    LogDetail("reading the cells");
    Detection detection = DetectionOfCells(ReadCells(path, frame, classes_), outlines, frame, mpp);
    detection.summary["name"] = BaseName(path);
    Scores scores = Score(detection, outlines, settings_);
    CommitScores(detection, scores, settings_, Options(*this).Record(), result);
    return scores.regions;
  }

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
