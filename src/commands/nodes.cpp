#include <memory>

#include "cdscore/analysis/node_tables.h"
#include "cdscore/analysis/slide_call.h"
#include "cdscore/cohort/cohort_merge.h"
#include "cdscore/commands/commands.h"
#include "cdscore/io/file_types.h"

namespace cdscore {
namespace {

class NodesCommand : public Command {
 public:
  void Declare(Options& options) override {
    options
        .Add("slides", call_.slides,
             "H&E slides or overviews; or one cohort manifest, or one folder")
        .Positional();
    call_.settings.DeclareForNodes(options);
    scope_.Declare(options);
  }

  Outcome Run(const Output& output) override {
    call_.Check("nodes");
    call_.settings.method = "nodes";
    const Json config = Options(*this).Record();
    const fs::path& first = call_.slides[0];
    if (call_.slides.size() == 1 && (fs::is_directory(first) || IsNamedLikeTable(first)))
      return RunAndMergeCohort({.manifest = first, .analysis = call_.settings}, scope_, config,
                               output);
    if (scope_.shard || scope_.dry_run)
      throw UsageError("--shard and --dry-run need a manifest or a folder of slides");
    return FindNodesOnSlides(call_, config, output);
  }

 private:
  SlideCall call_;
  RunScope scope_;
};

}  // namespace

std::unique_ptr<Command> MakeNodesCommand() { return std::make_unique<NodesCommand>(); }

}  // namespace cdscore
