#include "cdscore/cohort/slurm.h"

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/program.h"

namespace cdscore {
namespace {

constexpr int kMinutesPerItem = 30;

std::string RunSlurmTool(const std::vector<std::string>& words) {
  return RunProgram(
      words,
      "submit from a Slurm login node, or use cohort run --shard I/N with another scheduler");
}

// sbatch reads these lines itself and knows no quoting that is safe for any text.
std::string Directive(const std::string& option) {
  if (!IsPlainWord(option) || !option.starts_with("--"))
    throw UsageError(Quoted(option) + " is not a plain sbatch option of the form --name=value");
  return "#SBATCH " + option + "\n";
}

std::string Header(const char* name, const char* purpose, const SlurmSettings& settings) {
  std::string header = std::string("#!/bin/bash\n# ") + purpose + "\n" +
                       Directive(std::string("--job-name=cdscore-") + name);
  if (settings.partition) header += Directive("--partition=" + *settings.partition);
  if (settings.account) header += Directive("--account=" + *settings.account);
  for (const std::string& option : settings.extra) header += Directive(option);
  return header + Directive("--mem=" + settings.memory);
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
  options.Add("time", time, "A task's time limit, such as 2:00:00 [30 minutes a slide]")
      .Unrecorded();
  options.Add("memory", memory, "A task's memory").Unrecorded();
  options.Add("cpus", cpus, "A task's CPUs").Within(1, 1024).Unrecorded();
  options.Add("throttle", throttle, "The most tasks that run at once").Within(1, 1e6).Unrecorded();
  options.Add("max_tasks", max_tasks, "The most tasks; beyond it each takes several slides")
      .Within(1, 1e6)
      .Unrecorded();
  options.Add("sbatch_option", extra, "A further option, such as --sbatch-option=--qos=long")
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

int WriteScripts(const SlurmPlan& plan, const SlurmSettings& settings, int largest_array) {
  const int tasks = std::min({plan.items, settings.max_tasks, largest_array});
  const int minutes = kMinutesPerItem * ((plan.items + tasks - 1) / tasks);
  WriteFile(
      plan.folder / "array.sbatch",
      Header("array", "Each task takes its share of the slides that were unfinished at submission.",
             settings) +
          Directive("--time=" + settings.time.value_or(std::to_string(minutes))) +
          Directive("--cpus-per-task=" + std::to_string(settings.cpus)) + "#SBATCH --array=0-" +
          std::to_string(tasks - 1) +
          (settings.throttle ? "%" + std::to_string(*settings.throttle) : "") +
          "\n#SBATCH --output=task-%a.log\n\nexec " + ShellCommand(plan.task) +
          " \\\n  --shard \"$SLURM_ARRAY_TASK_ID/" + std::to_string(tasks) + "\"\n");
  WriteFile(plan.folder / "merge.sbatch",
            Format("{}{}{}{}\nexec {}\n",
                   Header("merge", "Makes the tables once the array has ended, however it ended.",
                          settings),
                   Directive("--time=" + settings.time.value_or(std::to_string(kMinutesPerItem))),
                   Directive("--cpus-per-task=1"), Directive("--output=merge.log"),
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
