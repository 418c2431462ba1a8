#include <memory>

#include "cdscore/cohort/cohort_settings.h"
#include "cdscore/cohort/cohort_submit.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class CohortSubmitCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kSubmit, options);
    options.Add("dry_run", dry_run_, "Check everything and write the scripts, but submit nothing")
        .Unrecorded();
  }

  void RecallSettings(const Output& output) override { settings_.Recall(output.Folder()); }

  Outcome Run(const Output& output) override {
    return SubmitCohort(settings_, Options(*this).Record(), dry_run_, output);
  }

 private:
  CohortSettings settings_;
  bool dry_run_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCohortSubmitCommand() {
  return std::make_unique<CohortSubmitCommand>();
}

}  // namespace cdscore
