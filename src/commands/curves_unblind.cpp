#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/blinded_review.h"

namespace cdscore {
namespace {

class CurvesUnblindCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("key", key_, "The key.json that curves blind wrote").Positional();
    options.Add("decisions", decisions_, "The decisions.csv that the reader saved").Positional();
  }

  Outcome Run(const Output& output) override {
    if (key_.empty() || decisions_.empty())
      throw UsageError("curves unblind needs the key and the decisions");
    return UnblindCurves(key_, decisions_, Options(*this).Record(), output);
  }

 private:
  fs::path key_;
  fs::path decisions_;
};

}  // namespace

std::unique_ptr<Command> MakeCurvesUnblindCommand() {
  return std::make_unique<CurvesUnblindCommand>();
}

}  // namespace cdscore
