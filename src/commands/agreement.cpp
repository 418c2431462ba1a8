#include <memory>

#include "cdscore/commands/commands.h"
#include "cdscore/evaluation/estimates.h"
#include "cdscore/evaluation/rater_agreement.h"

namespace cdscore {
namespace {

class AgreementCommand : public Command {
 public:
  void Declare(Options& options) override { settings_.Declare(options); }

  Outcome Run(const Output& output) override {
    const std::vector<fs::path>& raters = settings_.raters;
    if (raters.size() == 1 && IsTableOfEstimates(raters[0]))
      return CompareEstimates(raters[0], settings_.stain_results, RecordOf(settings_),
                              output.At(output.Folder()));
    if (raters.size() < 2 || settings_.stain_results)
      throw UsageError(
          "agreement needs two or more raters' files or folders, or one table with a reader "
          "column");
    return CompareRaters(settings_, output);
  }

 private:
  AgreementSettings settings_;
};

}  // namespace

std::unique_ptr<Command> MakeAgreementCommand() { return std::make_unique<AgreementCommand>(); }

}  // namespace cdscore
