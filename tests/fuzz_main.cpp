// libFuzzer's entry points. scripts/sanitize names the target, and runs it in an empty folder.

#include <cstdlib>
#include <fstream>

#include "cdscore/io/files.h"
#include "fuzz/targets.h"

namespace {

const cdscore::FuzzTarget& Target() {
  static const cdscore::FuzzTarget kTarget =
      cdscore::FuzzTargets().at(std::getenv("CDSCORE_FUZZ_TARGET"));
  return kTarget;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  for (int number = 0; const std::string& seed : Target().seeds())
    cdscore::WriteFile("corpus/seed-" + std::to_string(number++), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
  std::ofstream("input", std::ios::binary).write(bytes, static_cast<std::streamsize>(size));
  cdscore::Accepts(Target(), "input");
  return 0;
}
