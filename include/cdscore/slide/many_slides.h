#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// For each slide the index of the first with its folder name. Letter case is ignored, as some file
// systems ignore it.
std::vector<size_t> FirstNamesakes(const std::vector<fs::path>& slides);

// Calls work(i) for each slide. Small images share the threads, and whole slides get them in turn.
// `alone` says which is the case.
void ForEachSlide(const std::vector<fs::path>& slides,
                  const std::function<void(size_t i, bool alone)>& work);

// Runs `work`, and returns its error as a line that names a file, or "" if it had none. Only an
// interruption and a wrong call get past it, so one bad slide does not stop the others.
std::string FailureOf(const fs::path& slide, const std::function<void()>& work);

// What to tell the user of an exception.
std::string MessageOf(const std::exception& error);

}  // namespace cdscore
