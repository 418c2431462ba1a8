#pragma once

#include <functional>
#include <string>
#include <vector>

namespace cdscore {

// What a worker process reports of one item.
struct ItemReport {
  std::string error;  // empty if it went well
  double amount = 0;
  bool crashed = false;  // then the work never got to say more, and the error names no file
};

// Runs one item's work, and notes for the parent that it began and how it ended. Safe from any
// thread.
using Attempt = std::function<void(size_t item, const std::function<ItemReport()>& work)>;

// Calls work(items, attempt) in a child process, for the items 0 to count - 1. If that crashes, the
// items under way are tried again one by one, so only the one that causes a crash gets it as its
// error. The child dies with this process, and is asked to stop when this one is.
//
// This forks, so the process must not have started any thread.
std::vector<ItemReport> RunIsolated(
    size_t count,
    const std::function<void(const std::vector<size_t>& items, const Attempt& attempt)>& work);

}  // namespace cdscore
