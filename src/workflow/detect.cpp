#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/slide_call.h"

namespace cdscore {
namespace {

class DetectCommand : public Command {
 public:
  void Declare(Options& options) override {
    call_.DeclareFiles(options);
    call_.settings.Declare(options);
  }

  Outcome Run(const Output& output) override {
    call_.Check("detect");
    return DescribeCells(call_.Run(*MakeCellMethod(call_.settings.finder), output),
                         output.Folder());
  }

 private:
  SlideCall call_;
};

}  // namespace

std::unique_ptr<Command> MakeDetectCommand() { return std::make_unique<DetectCommand>(); }

}  // namespace cdscore
