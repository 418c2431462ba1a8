#pragma once

#include <string>
#include <vector>

namespace cdscore {

// Whether a word means itself to a shell without quotes.
bool IsPlainWord(const std::string& word);

// A command line in which every word stays one word, and stays text.
std::string ShellCommand(std::vector<std::string> words);

// Returns what the program printed. Throws if it fails, or with `remedy` if it is not installed.
std::string RunProgram(const std::vector<std::string>& words, const std::string& remedy);

}  // namespace cdscore
