#include <memory>

#include "cdscore/cohort/cohort_run.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class CohortRunCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kRun, options);
    scope_.Declare(options);
  }

  // A submitted task has all of its settings, and the folder may have those of a later submission.
  void RecallSettings(const Output& output) override {
    if (scope_.submitted.empty()) settings_.Recall(output.Folder());
  }

  Outcome Run(const Output& output) override { return RunCohort(settings_, scope_, output); }

 private:
  CohortSettings settings_;
  RunScope scope_;
};

}  // namespace

std::unique_ptr<Command> MakeCohortRunCommand() { return std::make_unique<CohortRunCommand>(); }

}  // namespace cdscore
