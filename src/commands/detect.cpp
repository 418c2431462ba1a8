#include <memory>

#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/slide_call.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class DetectCommand : public Command {
 public:
  void Declare(Options& options) override {
    call_.DeclareFiles(options);
    call_.settings.DeclareForCells(options);
  }

  Outcome Run(const Output& output) override {
    call_.Check("detect");
    return DescribeOutcomes(call_.Run(*MakeMethod(call_.settings), output), output.Folder());
  }

 private:
  SlideCall call_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() { return std::make_unique<DetectCommand>(); }

}  // namespace cdscore
