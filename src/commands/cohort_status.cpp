#include <memory>

#include "cdscore/cohort/cohort.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class CohortStatusCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.DeclareFor(CohortSettings::Step::kStatus, options);
    options.Add("json", json_, "Print the counts by status as JSON");
  }

  void RecallSettings(const Output& output) override { settings_.Recall(output.Folder()); }

  Outcome Run(const Output& output) override {
    const Cohort cohort = Cohort::OpenAsRun(settings_, output.Folder());
    const std::vector<SlideState> states = cohort.States();
    return {json_ ? Dump(CountByStatus(states)) : DescribeStates(cohort, states)};
  }

 private:
  CohortSettings settings_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCohortStatusCommand() {
  return std::make_unique<CohortStatusCommand>();
}

}  // namespace cdscore
