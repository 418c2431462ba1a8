#pragma once

#include <memory>

#include "cdscore/commands/command.h"

namespace cdscore {

// Each is in the source file of its name.
std::unique_ptr<Command> MakeAgreementCommand();
std::unique_ptr<Command> MakeCohortMergeCommand();
std::unique_ptr<Command> MakeCohortRunCommand();
std::unique_ptr<Command> MakeCohortStatusCommand();
std::unique_ptr<Command> MakeCohortSubmitCommand();
std::unique_ptr<Command> MakeCohortWorkerCommand();
std::unique_ptr<Command> MakeCurvesBlindCommand();
std::unique_ptr<Command> MakeCurvesMatchCommand();
std::unique_ptr<Command> MakeCurvesUnblindCommand();
std::unique_ptr<Command> MakeDemoCommand();
std::unique_ptr<Command> MakeDetectCommand();
std::unique_ptr<Command> MakeEvaluateCommand();
std::unique_ptr<Command> MakeExportCommand();
std::unique_ptr<Command> MakeInfoCommand();
std::unique_ptr<Command> MakeNodesCommand();
std::unique_ptr<Command> MakeSampleCommand();
std::unique_ptr<Command> MakeScoreCommand();
std::unique_ptr<Command> MakeStainCommand();
std::unique_ptr<Command> MakeStudyCommand();
std::unique_ptr<Command> MakeTrainCommand();

}  // namespace cdscore
