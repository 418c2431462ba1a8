// Preloaded into cdscore, this makes the file system misbehave as the environment says.

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

int Rename(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  static std::atomic<int> renames = 0;
  if (flags != 0 && std::getenv("DISK_CANNOT_EXCHANGE") != nullptr) {
    errno = EINVAL;
    return -1;
  }
  const char* fatal = std::getenv("KILL_AT_RENAME");
  if (fatal != nullptr && std::to_string(++renames) == fatal) kill(getpid(), SIGKILL);
  return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
}

}  // namespace

// The labels give these the C library's names, whatever its headers declare.
int FaultyRename(const char* from, const char* to) __asm__("rename");
int FaultyRenameAt(int from_folder, const char* from, int to_folder, const char* to,
                   unsigned flags) __asm__("renameat2");
int FaultyLock(int descriptor, int operation) __asm__("flock");
ssize_t FaultyRead(int descriptor, void* into, size_t count, off_t offset) __asm__("pread");

int FaultyRename(const char* from, const char* to) {
  constexpr int kCurrentFolder = -100;
  return Rename(kCurrentFolder, from, kCurrentFolder, to, 0);
}

int FaultyRenameAt(int from_folder, const char* from, int to_folder, const char* to,
                   unsigned flags) {
  return Rename(from_folder, from, to_folder, to, flags);
}

int FaultyLock(int descriptor, int operation) {
  if (std::getenv("DISK_CANNOT_LOCK") != nullptr) {
    errno = ENOLCK;
    return -1;
  }
  return static_cast<int>(syscall(SYS_flock, descriptor, operation));
}

// Reading past the start of a file whose name has CRASH_ON_READING in it stands for a decoder's
// crash.
ssize_t FaultyRead(int descriptor, void* into, size_t count, off_t offset) {
  if (const char* name = std::getenv("CRASH_ON_READING"); name != nullptr && offset > 0) {
    const std::string file =
        std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
    if (file.find(name) != std::string::npos) std::abort();
  }
  return syscall(SYS_pread64, descriptor, into, count, offset);
}
