#include <memory>

#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/slide_call.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class StainCommand : public Command {
 public:
  void Declare(Options& options) override {
    call_.DeclareFiles(options);
    call_.settings.DeclareForArea(options);
  }

  Outcome Run(const Output& output) override {
    call_.Check("stain");
    if (!call_.settings.method) call_.settings.method = kAreaMethodByStain;
    return DescribeOutcomes(call_.Run(*MakeMethod(call_.settings), output), output.Folder());
  }

 private:
  SlideCall call_;
};

}  // namespace

std::unique_ptr<Command> MakeStainCommand() { return std::make_unique<StainCommand>(); }

}  // namespace cdscore
