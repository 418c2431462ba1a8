#include <memory>

#include "cdscore/cohort/cohort_merge.h"
#include "cdscore/cohort/cohort_settings.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class CohortMergeCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kMerge, options);
  }

  void RecallSettings(const Output& output) override { settings_.Recall(output.Folder()); }

  Outcome Run(const Output& output) override {
    return MergeCohort(settings_, Options(*this).Record(), output);
  }

 private:
  CohortSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeCohortMergeCommand() { return std::make_unique<CohortMergeCommand>(); }

}  // namespace cdscore
