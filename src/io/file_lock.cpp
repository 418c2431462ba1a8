#include "cdscore/io/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cdscore/core/format.h"
#include "cdscore/core/interrupt.h"

namespace cdscore {
namespace {

bool IsStillAt(int descriptor, const fs::path& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

Error CannotLock(const fs::path& path, int cause) {
  return {path.parent_path(),
          Format("cannot be locked ({}); choose an --out on a file system that has locks",
                 std::generic_category().message(cause))};
}

}  // namespace

FileLock::FileLock(fs::path path, bool wait) : path_(std::move(path)) {
  while (true) {
    // NFS gives an exclusive lock only on a file that is open for writing.
    const int descriptor = open(path_.c_str(), O_CLOEXEC | O_RDWR | O_CREAT, 0666);
    if (descriptor < 0) throw CannotLock(path_, errno);
    const int failure = flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    // The last holder may have removed the file while we waited.
    if (failure == 0 && IsStillAt(descriptor, path_)) {
      descriptor_ = descriptor;
      return;
    }
    close(descriptor);
    if (failure == EWOULDBLOCK) return;
    if (failure != 0 && failure != EINTR) throw CannotLock(path_, failure);
    ThrowIfInterrupted();
  }
}

FileLock::~FileLock() {
  if (!Held()) return;
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace cdscore
