#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/cohort/message_channel.h"

namespace cdscore {

// What a worker process reports of one item.
struct ItemReport {
  std::string error;  // empty if it went well
  double amount = 0;
  bool crashed = false;  // then the work never got to say more, and the error names no file
};

// A second cdscore that works through items for this one, so that a slide which crashes a decoder
// fails alone. It is started from the executable, not forked: this process has threads, and CUDA
// does not survive a fork. It dies with this process, and is asked to stop when this one is.
class WorkerProcess {
 public:
  WorkerProcess() = default;
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  // Gives a report for each item. After a crash the items that were under way are tried again one
  // by one, so only the one that causes it gets it as its error.
  std::vector<ItemReport> Run(const Json& task, const std::vector<Json>& items);

 private:
  struct ItemState {
    bool begun = false;
    std::optional<ItemReport> report;
  };

  void Start();
  // Returns the signal that killed the worker, or 0 if it got through them.
  int RunRound(const Json& task, const std::vector<Json>& items, const std::vector<size_t>& round,
               std::vector<ItemState>& states);
  int WaitForDeath();

  pid_t id_ = 0;
  std::unique_ptr<MessageChannel> channel_;
};

// Runs one item's work, and tells the parent that it began and how it ended. Safe from any thread.
using Attempt = std::function<void(size_t item, const std::function<ItemReport()>& work)>;

using TaskHandler =
    std::function<void(const Json& task, const Json& items, const Attempt& attempt)>;

// The worker's side: handles each task of its parent, until that has no more.
void ServeParent(const TaskHandler& handle);

}  // namespace cdscore
