#pragma once

#include <optional>
#include <set>
#include <string>

#include "cdscore/core/error.h"
#include "cdscore/io/file_lock.h"

namespace cdscore {

// A hidden folder in which files wait to be moved into `target`. It is removed with this object, or
// by the next one for that target if the process is killed.
class StagingFolder {
 public:
  // With `replaces_target` it lies beside the target if it can, so that the two can be swapped.
  StagingFolder(fs::path target, bool replaces_target);
  ~StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  // Where files are written.
  fs::path Path() const { return path_ / "result"; }

  // Only one process at a time may look at the target and then change it.
  FileLock LockTarget() const;

  // Becomes the target, which must not exist. False if it does after all.
  bool BecomeTarget() const;

  bool CanSwap() const { return can_swap_; }
  // Takes the target's place in one step, with those of its files that are neither staged nor
  // `obsolete`. The target is locked.
  void SwapWithTarget(const std::set<std::string>& obsolete) const;

 private:
  fs::path target_;
  bool can_swap_ = false;
  fs::path path_;
  std::optional<FileLock> lock_;
};

}  // namespace cdscore
