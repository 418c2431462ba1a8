#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/field_sampling.h"

namespace cdscore {
namespace {

class SampleCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return SampleFields(settings_, output); }

 private:
  SamplingSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeSampleCommand() { return std::make_unique<SampleCommand>(); }

}  // namespace cdscore
