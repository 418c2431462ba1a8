#include "cdscore/io/program.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "cdscore/core/error.h"
#include "cdscore/core/text.h"

namespace cdscore {

bool IsPlainWord(const std::string& word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) ||
           std::string_view("_-.,:/=+@").find(static_cast<char>(c)) != std::string_view::npos;
  });
}

std::string ShellCommand(std::vector<std::string> words) {
  for (std::string& word : words) {
    if (!IsPlainWord(word)) word = "'" + ReplaceAll(word, "'", "'\\''") + "'";
  }
  return Join(words, " ");
}

std::string RunProgram(const std::vector<std::string>& words, const std::string& remedy) {
  // NOLINTNEXTLINE(bugprone-command-processor): every word is quoted.
  FILE* pipe = popen((ShellCommand(words) + " 2>&1").c_str(), "re");
  if (pipe == nullptr) throw Error("cannot start " + words[0]);
  std::string output;
  std::array<char, 4096> buffer{};
  while (const size_t got = fread(buffer.data(), 1, buffer.size(), pipe))
    output.append(buffer.data(), got);
  const int status = pclose(pipe);
  constexpr int kNotFound = 127;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound) {
    throw Error(Format("{} was not found; {}", words[0], remedy));
  }
  if (status != 0) throw Error(Format("{} failed: {}", words[0], std::string(Trim(output))));
  return output;
}

}  // namespace cdscore
