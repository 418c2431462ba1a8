#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/many_slides.h"
#include "cdscore/workflow/pairing.h"
#include "cdscore/workflow/slide_job.h"

namespace cdscore {
namespace {

class DetectCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("slides", slides_, "Whole slides or saved regions").Positional();
    options.Add("regions", regions_,
                "Outlines to score within: a file, or a folder of files named like the slides");
    settings_.Declare(options);
  }

  Outcome Run(const Output& output) override {
    if (slides_.empty()) throw UsageError("detect needs a slide; try: cdscore detect slide.ndpi");
    if (settings_.only_regions && !regions_) throw UsageError("--only-regions needs --regions");
    if (slides_.size() > 1 && regions_ && !fs::is_directory(*regions_)) {
      throw UsageError("with several slides, --regions must be a folder of files named like them");
    }
    if (slides_.size() > 1 && !settings_.scoring.excluded_pieces.empty()) {
      throw UsageError(
          "--exclude-piece is for one slide; for many, use the exclude_pieces column of a cohort");
    }
    const FileOrFolder outlines(regions_, AnnotationFolder::kFilesOnly);
    RequireDevice(settings_.finder.device);
    const CellFinder finder(settings_.finder);
    const std::vector<size_t> namesakes = FirstNamesakes(slides_);
    std::vector<std::optional<SlideResult>> results(slides_.size());
    ForEachSlide(slides_, [&](size_t i, bool alone) {
      const fs::path& slide = slides_[i];
      const std::string error = FailureOf(slide, [&] {
        if (namesakes[i] != i) {
          throw Error(slide, "has the same name as " + slides_[namesakes[i]].string() +
                                 "; rename it, or give it another --out");
        }
        const std::optional<fs::path> regions = outlines.For(BaseName(slide), slide);
        results[i] = RunSlideJob(
            {slide, regions, settings_, output.At(output.Folder() / FolderNameOf(slide)), alone},
            finder);
      });
      if (!error.empty()) LogError(error);
    });
    return {DescribeResults(results, output.Folder()),
            std::ranges::any_of(results, [](const auto& result) { return !result; })};
  }

 private:
  std::vector<fs::path> slides_;
  std::optional<fs::path> regions_;
  DetectSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() { return std::make_unique<DetectCommand>(); }

}  // namespace cdscore
