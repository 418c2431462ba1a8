#include "cdscore/workflow/cohort.h"
#include "cdscore/workflow/commands.h"

namespace cdscore {
namespace {

class CohortStatusCommand : public Command {
 public:
  void Declare(Options& options) override {
    DeclareManifest(options, manifest_);
    options.Add("json", json_, "Print the counts by status as JSON");
  }

  Outcome Run(const Output& output) override {
    const Cohort cohort = Cohort::Stored(manifest_, output.Folder());
    cohort.RequireSoundManifest();
    const std::vector<SlideState> states = cohort.States();
    return {json_ ? Dump(CountByStatus(states)) : DescribeStates(cohort, states)};
  }

 private:
  fs::path manifest_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCohortStatusCommand() {
  return std::make_unique<CohortStatusCommand>();
}

}  // namespace cdscore
