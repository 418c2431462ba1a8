#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/curve_retrieval.h"

namespace cdscore {
namespace {

class CurvesMatchCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return MatchCurves(settings_, output); }

 private:
  CurveMatchSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeCurvesMatchCommand() { return std::make_unique<CurvesMatchCommand>(); }

}  // namespace cdscore
