#include "cdscore/cohort/slurm.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/io/program.h"

namespace cdscore {
namespace {

// For the merge, and for a task beyond its expected time.
constexpr int kSpareMinutes = 30;

std::string RunSlurmTool(const std::vector<std::string>& words) {
  return RunProgram(
      words,
      "submit from a Slurm login node, or use cohort run --shard I/N with another scheduler");
}

// sbatch reads these lines itself and knows no quoting that is safe for any text.
std::string Directive(const std::string& option) {
  const bool is_plain = std::ranges::all_of(option, [](char c) {
    return c > ' ' && c < 127 && std::string_view("\"'\\#").find(c) == std::string_view::npos;
  });
  if (!is_plain || !option.starts_with("--"))
    throw UsageError(Quoted(option) + " is not a plain sbatch option of the form --name=value");
  return "#SBATCH " + option + "\n";
}

// Options that say the same thing, and of which sbatch takes only one, share a topic.
std::string TopicOf(const std::string& option) {
  const std::string name = option.substr(0, option.find('='));
  if (name == "--mem-per-cpu" || name == "--mem-per-gpu") return "--mem";
  if (name == "--cpus-per-gpu") return "--cpus-per-task";
  return name == "--gres" || name.starts_with("--gpu") ? "--gpus" : name;
}

// `ours` give way to the user's `extra` options.
std::string Header(const char* purpose, const std::vector<std::string>& ours,
                   const std::vector<std::string>& extra) {
  std::string header = Format("#!/bin/bash\n# {}\n", purpose);
  for (const std::string& option : ours) {
    if (std::ranges::count(extra, TopicOf(option), TopicOf) == 0) header += Directive(option);
  }
  for (const std::string& option : extra) header += Directive(option);
  return header;
}

std::vector<std::string> OptionsOfBothJobs(const SlurmPlan& plan, const SlurmSettings& settings,
                                           int minutes) {
  std::vector<std::string> options = {
      "--job-name=cdscore-" + Sha256(plan.folder.string()).substr(0, 8),
      "--time=" + settings.time.value_or(std::to_string(minutes))};
  if (settings.partition) options.push_back("--partition=" + *settings.partition);
  if (settings.account) options.push_back("--account=" + *settings.account);
  if (!settings.memory.empty() && Lower(settings.memory) != "none")
    options.push_back("--mem=" + settings.memory);
  return options;
}

// Slurm's forms are M, M:S, H:M:S, D-H, D-H:M and D-H:M:S.
std::optional<double> MinutesOf(const std::string& time) {
  const std::vector<std::string> parts = Split(ReplaceAll(time, "-", ":"), ':');
  constexpr std::array kUnits = {1440.0, 60.0, 1.0, 1.0 / 60};
  size_t unit = parts.size() == 3 ? 1 : 2;
  if (time.find('-') != std::string::npos) unit = 0;
  double minutes = 0;
  for (const std::string& part : parts) {
    const std::optional<double> number = ParseNumber(part);
    if (!number || unit == kUnits.size()) return std::nullopt;
    minutes += *number * kUnits.at(unit++);
  }
  return minutes > 0 ? std::optional(minutes) : std::nullopt;
}

// A task is to take a third of the user's time limit at most.
int TaskCount(const SlurmPlan& plan, const SlurmSettings& settings, int largest_array) {
  std::string limit = settings.time.value_or("");
  for (const std::string& option : settings.extra) {
    if (TopicOf(option) == "--time") limit = option.substr(option.find('=') + 1);
  }
  const double each = std::min(settings.task_minutes, MinutesOf(limit).value_or(INFINITY) / 3);
  const double wanted =
      std::ceil(std::reduce(plan.minutes.begin(), plan.minutes.end()) / std::max(each, 1e-9));
  return static_cast<int>(
      std::clamp<double>(wanted, 1,
                         std::min<double>({1.0 * static_cast<double>(plan.minutes.size()),
                                           1.0 * settings.max_tasks, 1.0 * largest_array})));
}

std::string Submit(const fs::path& script, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {"sbatch", "--parsable", "--chdir=" + script.parent_path().string()});
  options.push_back(script);
  const std::string output(Trim(RunSlurmTool(options)));
  // Sites print notices first; the id is on the last line, before any ";cluster".
  const std::string line = output.substr(output.rfind('\n') + 1);
  const std::string id = line.substr(0, line.find(';'));
  if (!ParseNumber(id)) throw Error("sbatch gave no job id: " + Quoted(output));
  return id;
}

}  // namespace

void SlurmSettings::Declare(Options& options) {
  options.Add("partition", partition, "Slurm's partition").Unrecorded();
  options.Add("account", account, "Slurm's account").Unrecorded();
  options.Add("time", time, "A task's time limit, such as 2:00:00 [by its slides]").Unrecorded();
  options.Add("memory", memory, "A task's memory, or none to leave it to the cluster").Unrecorded();
  options.Add("cpus", cpus, "A task's CPUs").Within(1, 1024).Unrecorded();
  options.Add("throttle", throttle, "The most tasks that run at once").Within(1, 1e6).Unrecorded();
  options
      .Add("task_minutes", task_minutes,
           "About how long a task is to run; 0 gives each slide its own")
      .Within(0, 1e5)
      .Unrecorded();
  options.Add("max_tasks", max_tasks, "The most tasks; beyond it each runs longer")
      .Within(1, 1e6)
      .Unrecorded();
  options
      .Add("sbatch_option", extra,
           "A further option, which wins over ours, such as --sbatch-option=--qos=long")
      .Unrecorded();
}

int LargestArray() {
  const std::string config = RunSlurmTool({"scontrol", "show", "config"});
  double largest = 1e6;
  for (const char* key : {"MaxArraySize", "max_array_tasks"}) {
    const size_t start = config.find_first_of("0123456789", config.find(key));
    if (start == std::string::npos) continue;
    largest = std::min(
        largest,
        ParseNumber(config.substr(start, config.find_first_not_of("0123456789", start) - start))
            .value_or(largest));
  }
  if (largest < 1)
    throw Error(
        "this cluster has job arrays turned off; submit cohort run --shard I/N as single jobs");
  return static_cast<int>(largest);
}

bool HasSlurm() {
  try {
    RunSlurmTool({"scontrol", "--version"});
    return true;
  } catch (const Error&) {
    return false;
  }
}

int WriteScripts(const SlurmPlan& plan, const SlurmSettings& settings, int largest_array) {
  if (std::ranges::count(settings.extra, "--array", TopicOf) > 0)
    throw UsageError("the array follows from the slides; give --max-tasks or --throttle instead");
  const int tasks = TaskCount(plan, settings, largest_array);
  std::vector<double> shares(tasks);
  for (size_t i = 0; i < plan.minutes.size(); ++i) shares[i % tasks] += plan.minutes[i];
  constexpr double kSlowerNode = 5;
  std::vector<std::string> array = OptionsOfBothJobs(
      plan, settings, kSpareMinutes + static_cast<int>(kSlowerNode * std::ranges::max(shares)));
  array.insert(array.end(), {Format("--cpus-per-task={}", settings.cpus),
                             Format("--array=0-{}{}", tasks - 1,
                                    settings.throttle ? Format("%{}", *settings.throttle) : ""),
                             "--output=task-%a.log"});
  if (plan.needs_gpu) array.emplace_back("--gres=gpu:1");
  WriteFile(
      plan.folder / "array.sbatch",
      Format("{}\nexec {} \\\n  --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
             Header("Each task takes its share of the slides that were unfinished at submission.",
                    array, settings.extra),
             ShellCommand(plan.task), tasks));

  // Submitted by hand, it waits for the earlier jobs of its name.
  std::vector<std::string> merge = OptionsOfBothJobs(plan, settings, kSpareMinutes);
  merge.insert(merge.end(), {"--cpus-per-task=1", "--output=merge.log", "--dependency=singleton"});
  std::vector<std::string> extra = settings.extra;
  std::erase_if(extra, [](const std::string& option) {
    return TopicOf(option) == "--dependency" || TopicOf(option) == "--gpus" ||
           option.find("-per-gpu") != std::string::npos;
  });
  WriteFile(
      plan.folder / "merge.sbatch",
      Format("{}\nexec {}\n",
             Header("Makes the tables once the array has ended, however it ended.", merge, extra),
             ShellCommand(plan.follow_up)));
  return tasks;
}

std::pair<std::string, std::string> SubmitScripts(const fs::path& folder) {
  const std::string array = Submit(folder / "array.sbatch", {});
  try {
    return {array, Submit(folder / "merge.sbatch", {"--dependency=afterany:" + array})};
  } catch (const Error& error) {
    throw Error(Format("the array runs as job {}, but {}; run cohort merge when it has ended",
                       array, error.what()));
  }
}

}  // namespace cdscore
