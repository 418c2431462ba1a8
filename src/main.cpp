#include "cdscore/cli/command_line.h"

int main(int argc, char** argv) { return cdscore::RunCommandLine(argc, argv); }
