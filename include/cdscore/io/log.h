#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace cdscore {

enum class Verbosity : uint8_t { kQuiet, kNormal, kVerbose };
void SetVerbosity(Verbosity verbosity);
Verbosity GetVerbosity();

// One line each, on standard error. Errors and warnings show even when quiet. In a batch log the
// others start with the time.
void LogError(const std::string& message);
void LogWarning(const std::string& message);
void LogInfo(const std::string& message);
void LogDetail(const std::string& message);

// A bar with the time left on a terminal, and a plain line now and then in a batch log.
class Progress {
 public:
  Progress(std::string label, int64_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Safe from any thread. Throws Interrupted once the user has asked to stop.
  void Advance(int64_t steps = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  int64_t total_;
  int64_t done_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
  std::mutex mutex_;
};

}  // namespace cdscore
