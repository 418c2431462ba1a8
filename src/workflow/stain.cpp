#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/slide_call.h"

namespace cdscore {
namespace {

class StainCommand : public Command {
 public:
  void Declare(Options& options) override {
    call_.DeclareFiles(options);
    area_.Declare(options);
    call_.settings.DeclareForArea(options);
  }

  Outcome Run(const Output& output) override {
    call_.Check("stain");
    return Describe(call_.Run(*MakeAreaMethod(call_.settings.finder, area_), output),
                    output.Folder(),
                    {{"slide", "/name"},
                     {"method", "/method"},
                     {"tissue_mm2", "/tissue_area_mm2"},
                     {"positive_area_percent", "/positive_area_percent"},
                     {"of", "/denominator"}});
  }

 private:
  SlideCall call_;
  AreaSettings area_;
};

}  // namespace

std::unique_ptr<Command> MakeStainCommand() { return std::make_unique<StainCommand>(); }

}  // namespace cdscore
