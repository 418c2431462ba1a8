#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/blinded_review.h"

namespace cdscore {
namespace {

class CurvesBlindCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return BlindCurves(settings_, output); }

 private:
  BlindingSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeCurvesBlindCommand() { return std::make_unique<CurvesBlindCommand>(); }

}  // namespace cdscore
