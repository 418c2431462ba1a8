#pragma once

namespace cdscore {

// The whole program. Returns the exit status.
int RunCommandLine(int argc, char** argv);

}  // namespace cdscore
