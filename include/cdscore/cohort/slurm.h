#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/options.h"

namespace cdscore {

struct SlurmSettings {
  std::optional<std::string> partition;
  std::optional<std::string> account;
  std::optional<std::string> time;
  std::string memory = "4G";
  int cpus = 4;
  std::optional<int> throttle;
  int max_tasks = 1000;
  double task_minutes = 10;
  std::vector<std::string> extra;

  void Declare(Options& options);
};

// An array whose tasks each run `task` with "--shard I/N" added, and a job that follows it.
struct SlurmPlan {
  fs::path folder;              // for the scripts and the logs
  std::vector<double> minutes;  // that each slide is expected to take a task
  bool needs_gpu = false;
  std::vector<std::string> task;
  std::vector<std::string> follow_up;
};

// The most tasks that the cluster allows in one array.
int LargestArray();

// Whether this machine has Slurm's commands.
bool HasSlurm();

// Writes array.sbatch and merge.sbatch, and returns the number of tasks.
int WriteScripts(const SlurmPlan& plan, const SlurmSettings& settings, int largest_array);

// Returns the ids of the array and of the job that follows it.
std::pair<std::string, std::string> SubmitScripts(const fs::path& folder);

}  // namespace cdscore
