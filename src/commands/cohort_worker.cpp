#include <memory>

#include "cdscore/cohort/row_worker.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

// Only `cohort run` and `submit` call this; see WorkerProcess.
class CohortWorkerCommand : public Command {
 public:
  void Declare(Options& /*options*/) override {}

  Outcome Run(const Output& /*output*/) override {
    ServeRows();
    return {};
  }
};

}  // namespace

std::unique_ptr<Command> MakeCohortWorkerCommand() {
  return std::make_unique<CohortWorkerCommand>();
}

}  // namespace cdscore
