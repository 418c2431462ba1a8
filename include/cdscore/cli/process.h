#pragma once

#include <functional>

#include "cdscore/io/options.h"

namespace cdscore {

// How this process runs, whatever the command. None of it changes a result.
struct ProcessSettings {
  std::optional<int> threads;
  bool quiet = false;
  bool verbose = false;

  void Declare(Options& options);
  // Runs `work` under these settings, with one thread budget for every library.
  void Run(const std::function<void()>& work) const;
};

}  // namespace cdscore
