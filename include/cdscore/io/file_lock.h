#pragma once

#include "cdscore/core/error.h"

namespace cdscore {

// An exclusive lock, held until destruction or the death of the process. It makes its own file, and
// removes it again.
class FileLock {
 public:
  // Throws if the file system cannot lock. With `wait` it is always held.
  FileLock(fs::path path, bool wait);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  bool Held() const { return descriptor_ >= 0; }

 private:
  fs::path path_;
  int descriptor_ = -1;
};

}  // namespace cdscore
