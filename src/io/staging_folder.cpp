#include "cdscore/io/staging_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>

#include "cdscore/core/format.h"
#include "cdscore/io/codecs.h"

namespace cdscore {
namespace {

// Where the target waits during a swap in two steps.
constexpr const char* kSetAside = "earlier";

std::string PrefixFor(const fs::path& target) {
  return ".partial-" + Sha256(target.filename().string()).substr(0, 8);
}

// A swap needs a parent that we may write to, on the same disk, and would strand a shell within.
bool MayBeSwapped(const fs::path& folder) {
  struct stat own{};
  struct stat parent{};
  const bool same_disk = stat(folder.c_str(), &own) == 0 &&
                         stat(folder.parent_path().c_str(), &parent) == 0 &&
                         own.st_dev == parent.st_dev;
  const bool holds_us = *fs::current_path().lexically_relative(folder).begin() != "..";
  return same_disk && !holds_us && access(folder.parent_path().c_str(), W_OK) == 0;
}

void RestoreSetAside(const fs::path& stage, const fs::path& target) {
  std::error_code ignored;
  if (!fs::exists(target, ignored)) fs::rename(stage / kSetAside, target, ignored);
}

// A killed run cannot clean up, but its lock dies with it.
void RemoveAbandoned(const fs::path& home, const fs::path& target) {
  const std::string prefix = PrefixFor(target);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home, ignored)) {
    if (!entry.path().filename().string().starts_with(prefix)) continue;
    // These two are made only after the lock is taken.
    if (!fs::exists(entry.path() / "result", ignored) &&
        !fs::exists(entry.path() / kSetAside, ignored))
      continue;
    try {
      const FileLock lock(entry.path() / "lock", /*wait=*/false);
      if (!lock.Held()) continue;
      RestoreSetAside(entry.path(), target);
      fs::remove_all(entry.path(), ignored);
    } catch (const Error&) {
      continue;  // it is another user's, or its run has just removed it
    }
  }
}

void LinkOrCopy(const fs::directory_entry& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  std::error_code no_link;
  fs::create_hard_link(from, to, no_link);
  if (no_link) fs::copy(from, to, fs::copy_options::copy_symlinks);
}

}  // namespace

StagingFolder::StagingFolder(fs::path target, bool replaces_target) : target_(std::move(target)) {
  target_ = fs::weakly_canonical(fs::absolute(target_));
  if (replaces_target) RemoveAbandoned(target_.parent_path(), target_);
  const bool exists = fs::is_directory(target_);
  can_swap_ = replaces_target && (!exists || MayBeSwapped(target_));
  // Otherwise inside, because the parent may be read-only or on another disk.
  const fs::path home = exists && !can_swap_ ? target_ : target_.parent_path();
  if (!can_swap_) RemoveAbandoned(home, target_);
  path_ = home / (PrefixFor(target_) + std::to_string(std::random_device()()));
  std::error_code error;
  if (fs::create_directories(path_, error)) {
    lock_.emplace(path_ / "lock", /*wait=*/true);
    fs::create_directory(Path(), error);
  }
  if (error) {
    throw Error(target_, Format("cannot be written ({}); choose another --out", error.message()));
  }
}

StagingFolder::~StagingFolder() {
  RestoreSetAside(path_, target_);
  std::error_code ignored;
  fs::remove_all(Path(), ignored);
  fs::remove_all(path_ / kSetAside, ignored);
  lock_.reset();
  fs::remove_all(path_, ignored);
}

FileLock StagingFolder::LockTarget() const {
  return {(can_swap_ ? target_.parent_path() : target_) / (PrefixFor(target_) + ".lock"),
          /*wait=*/true};
}

bool StagingFolder::BecomeTarget() const {
  std::error_code exists;
  fs::rename(Path(), target_, exists);
  return !exists;
}

void StagingFolder::SwapWithTarget(const std::set<std::string>& obsolete) const {
  for (const auto& entry : fs::recursive_directory_iterator(target_)) {
    const fs::path name = entry.path().lexically_relative(target_);
    if (obsolete.contains(name) || fs::exists(fs::symlink_status(Path() / name))) continue;
    if (entry.is_directory() && !entry.is_symlink()) {
      fs::create_directory(Path() / name, entry.path());
    } else {
      LinkOrCopy(entry, Path() / name);
    }
  }
  std::error_code not_ours;
  fs::permissions(Path(), fs::status(target_).permissions(), not_ours);
  if (renameat2(AT_FDCWD, Path().c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0) return;
  // NFS cannot exchange. If we are killed between these two, the next run puts the target back.
  fs::rename(target_, path_ / kSetAside);
  fs::rename(Path(), target_);
}

}  // namespace cdscore
