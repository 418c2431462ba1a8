#pragma once

#include "cdscore/workflow/command.h"

namespace cdscore {

// Each is in the source file of its name.
std::unique_ptr<Command> MakeAgreementCommand();
std::unique_ptr<Command> MakeDemoCommand();
std::unique_ptr<Command> MakeDetectCommand();
std::unique_ptr<Command> MakeEvaluateCommand();
std::unique_ptr<Command> MakeExportCommand();
std::unique_ptr<Command> MakeInfoCommand();
std::unique_ptr<Command> MakeSampleCommand();
std::unique_ptr<Command> MakeScoreCommand();
std::unique_ptr<Command> MakeTrainCommand();

}  // namespace cdscore
