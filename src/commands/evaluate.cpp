#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/evaluate.h"
#include "cdscore/evaluation/evaluation_settings.h"

namespace cdscore {
namespace {

class EvaluateCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return Evaluate(settings_, output); }

 private:
  EvaluationSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeEvaluateCommand() { return std::make_unique<EvaluateCommand>(); }

}  // namespace cdscore
