#include "cdscore/cli/process.h"

#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>
#include <tbb/task_scheduler_observer.h>

#include <opencv2/core/utility.hpp>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/log.h"

#include <algorithm>

namespace cdscore {
namespace {

// The affinity mask, or Slurm's allocation on a cluster that does not bind tasks to it.
int AllottedCpus() {
  const int cpus = tbb::info::default_concurrency();
  const char* slurm = std::getenv("SLURM_CPUS_PER_TASK");
  const double allotted = slurm != nullptr ? ParseNumber(slurm).value_or(cpus) : cpus;
  return static_cast<int>(std::clamp<double>(allotted, 1, cpus));
}

// Each tile frees and allocates the same few megabytes. Returning them to the system each time
// would spend more on page faults than on convolutions.
void KeepFreedBuffers() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

// OpenCV's Intel back end probes the CPU in every call, which in a virtual machine takes longer
// than the work, and its rounding differs between CPUs. It can only be turned off thread by thread.
class PlainOpenCv : public tbb::task_scheduler_observer {
 public:
  explicit PlainOpenCv(tbb::task_arena& arena) : task_scheduler_observer(arena) {
    cv::setNumThreads(0);
    observe(true);
  }
  ~PlainOpenCv() override { observe(false); }
  void on_scheduler_entry(bool /*is_worker*/) override { cv::ipp::setUseIPP(false); }
};

}  // namespace

void ProcessSettings::Declare(Options& options) {
  options.Add("threads", threads, "Threads to use [every CPU allotted]")
      .Within(1, 1024)
      .Unrecorded();
  options.Add("quiet", quiet, "Log only warnings and errors").Unrecorded();
  options.Add("verbose", verbose, "Log each step with its time").Unrecorded();
}

void ProcessSettings::Run(const std::function<void()>& work) const {
  SetVerbosity(quiet ? Verbosity::kQuiet : verbose ? Verbosity::kVerbose : Verbosity::kNormal);
  CatchInterrupts();
  KeepFreedBuffers();
  const int count = threads.value_or(AllottedCpus());
  LogDetail(Format("using {} threads", count));
  const tbb::global_control budget(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena arena(count);
  const PlainOpenCv opencv(arena);
  arena.execute(work);
  LogDetail("done");
}

}  // namespace cdscore
