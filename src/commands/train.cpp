#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/study/training_job.h"
#include "cdscore/study/training_settings.h"

namespace cdscore {
namespace {

class TrainCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return TrainModel(settings_, output); }

 private:
  TrainingSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeTrainCommand() { return std::make_unique<TrainCommand>(); }

}  // namespace cdscore
