#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/study/study_runner.h"

namespace cdscore {
namespace {

class StudyCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  bool TakesConfigFirst() const override { return true; }

  Outcome Run(const Output& output) override {
    if (settings_.data.path.empty())
      throw UsageError("study needs a config with a dataset; try configs/study-lysto.yaml");
    return RunStudy(settings_, output);
  }

 private:
  StudySettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeStudyCommand() { return std::make_unique<StudyCommand>(); }

}  // namespace cdscore
