#include <memory>

#include "cdscore/analysis/export.h"
#include "cdscore/commands/commands.h"

namespace cdscore {
namespace {

class ExportCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override { return Export(settings_, output); }

 private:
  ExportSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace cdscore
