#include "cdscore/batch/isolation.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <memory>
#include <numeric>

#include "cdscore/core/error.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/io/log.h"

namespace cdscore {
namespace {

constexpr int kStoppedStatus = 75;

// Lives in memory that parent and child share; zero bytes are a waiting item.
struct Slot {
  enum State : uint8_t { kWaiting, kBegun, kEnded };
  State state;
  bool crashed;
  double amount;
  std::array<char, 1500> error;

  void End(const ItemReport& report) {
    crashed = report.crashed;
    amount = report.amount;
    report.error.copy(error.data(), error.size() - 1);
    state = kEnded;
  }
};

[[noreturn]] void BeChild(pid_t parent, const std::function<void()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(kStoppedStatus);
  try {
    work();
    _exit(0);
  } catch (const Interrupted&) {
    _exit(kStoppedStatus);
  } catch (const std::exception& error) {
    LogError(error.what());
    _exit(1);
  }
}

// Returns the signal that killed the child, or 0 if it finished.
int RunChild(const std::function<void()>& work) {
  const pid_t parent = getpid();
  // A caller that ignores this signal passes that on, and the child's status would be dropped.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child < 0) throw Error("cannot start a worker process; free some memory");
  if (child == 0) BeChild(parent, work);
  int status = 0;
  for (bool asked = false;; usleep(5000)) {
    const pid_t ended = waitpid(child, &status, WNOHANG);
    if (ended < 0) throw Error("the worker process was lost; finished results are kept");
    if (ended > 0) break;
    // Not the signal that we got: the child may have had that too, and a second one kills.
    if (IsInterrupted() && !asked) asked = kill(child, SIGUSR1) == 0;
  }
  ThrowIfInterrupted();
  if (WIFSIGNALED(status)) return WTERMSIG(status);
  if (WEXITSTATUS(status) == kStoppedStatus) throw Interrupted();
  if (WEXITSTATUS(status) != 0)
    throw Error("the worker process gave up; finished results are kept");
  return 0;
}

std::string CrashText(int signal) {
  return signal == SIGKILL
             ? "the process that read it was killed, probably for lack of memory; give it more"
             : Format("the process that read it crashed ({}); the file may be damaged",
                      strsignal(signal));
}

}  // namespace

std::vector<ItemReport> RunIsolated(
    size_t count,
    const std::function<void(const std::vector<size_t>& items, const Attempt& attempt)>& work) {
  if (count == 0) return {};
  void* memory = mmap(nullptr, count * sizeof(Slot), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  const std::shared_ptr<Slot> owner(static_cast<Slot*>(memory),
                                    [&](Slot* first) { munmap(first, count * sizeof(Slot)); });
  Slot* const slots = owner.get();
  const Attempt attempt = [&](size_t item, const std::function<ItemReport()>& item_work) {
    slots[item].state = Slot::kBegun;
    slots[item].End(item_work());
  };

  std::deque<std::vector<size_t>> rounds = {std::vector<size_t>(count)};
  std::iota(rounds[0].begin(), rounds[0].end(), 0);
  for (; !rounds.empty(); rounds.pop_front()) {
    const std::vector<size_t> items = rounds.front();
    const int signal = RunChild([&] { work(items, attempt); });
    if (signal == 0) continue;
    std::vector<size_t> begun;
    std::vector<size_t> waiting;
    for (const size_t item : items) {
      if (slots[item].state != Slot::kEnded)
        (slots[item].state == Slot::kBegun ? begun : waiting).push_back(item);
    }
    if (begun.empty() && waiting.size() == items.size())
      throw Error(Format("the worker process crashed at its start ({})", strsignal(signal)));
    for (const size_t item : begun) {
      if (items.size() == 1) {
        slots[item].End({.error = CrashText(signal), .crashed = true});
      } else {
        slots[item].state = Slot::kWaiting;
        rounds.push_back({item});
      }
    }
    if (!waiting.empty()) rounds.push_back(waiting);
  }
  std::vector<ItemReport> reports(count);
  for (size_t i = 0; i < count; ++i)
    reports[i] = {slots[i].error.data(), slots[i].amount, slots[i].crashed};
  return reports;
}

}  // namespace cdscore
