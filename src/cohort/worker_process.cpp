#include "cdscore/cohort/worker_process.h"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <deque>
#include <numeric>

#include "cdscore/core/format.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/io/log.h"

namespace cdscore {
namespace {

constexpr int kWorkerDescriptor = 3;

// What a worker tells its parent. The first two are of one item, and the rest end a task.
enum class Event : uint8_t { kBegun, kEnded, kFinished, kStopped, kWrongCall, kGaveUp };

std::string CrashText(int signal) {
  return signal == SIGKILL
             ? "the process that read it was killed, probably for lack of memory; give it more"
             : Format("the process that read it crashed ({}); the file may be damaged",
                      strsignal(signal));
}

std::vector<std::string> WorkerArguments() {
  std::vector<std::string> words = {
      "cdscore", "cohort", "worker",
      Format("--threads={}", tbb::this_task_arena::max_concurrency())};
  if (GetVerbosity() == Verbosity::kQuiet) words.emplace_back("--quiet");
  if (GetVerbosity() == Verbosity::kVerbose) words.emplace_back("--verbose");
  return words;
}

// The worker's last word on a task.
Json Handle(const Json& request, const TaskHandler& handle, MessageChannel& parent) {
  const Attempt attempt = [&](size_t item, const std::function<ItemReport()>& work) {
    parent.Send({{"event", Event::kBegun}, {"item", item}});
    const ItemReport report = work();
    parent.Send({{"event", Event::kEnded},
                 {"item", item},
                 {"error", report.error},
                 {"amount", report.amount}});
  };
  try {
    handle(request.at("task"), request.at("items"), attempt);
    return {{"event", Event::kFinished}};
  } catch (const Interrupted&) {
    return {{"event", Event::kStopped}};
  } catch (const UsageError& error) {
    return {{"event", Event::kWrongCall}, {"error", error.what()}};
  } catch (const std::exception& error) {
    return {{"event", Event::kGaveUp}, {"error", error.what()}};
  }
}

}  // namespace

WorkerProcess::~WorkerProcess() {
  if (!channel_) return;
  channel_.reset();
  waitpid(id_, nullptr, 0);
}

void WorkerProcess::Start() {
  // A caller that ignores this signal passes that on, and the worker's status would be dropped.
  std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw Error(Format("cannot start a worker process ({})", strerror(errno)));
  auto ours = std::make_unique<MessageChannel>(ends[0]);
  const MessageChannel theirs(ends[1]);

  std::vector<std::string> words = WorkerArguments();
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kWorkerDescriptor);
  // This path is still the running program after an upgrade has replaced its file.
  const int failure =
      posix_spawn(&id_, "/proc/self/exe", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error(Format("cannot start a worker process ({})", strerror(failure)));
  channel_ = std::move(ours);
}

int WorkerProcess::WaitForDeath() {
  channel_.reset();
  int status = 0;
  pid_t ended = 0;
  do {
    ended = waitpid(id_, &status, 0);
  } while (ended < 0 && errno == EINTR);
  ThrowIfInterrupted();
  if (ended < 0 || !WIFSIGNALED(status))
    throw Error("the worker process was lost; finished results are kept");
  return WTERMSIG(status);
}

int WorkerProcess::RunRound(const Json& task, const std::vector<Json>& items,
                            const std::vector<size_t>& round, std::vector<ItemState>& states) {
  if (!channel_) Start();
  Json request = {{"parent", getpid()}, {"task", task}};
  for (const size_t item : round) request["items"].push_back(items[item]);
  channel_->Send(request);

  bool asked = false;
  // Not the signal that we got: the worker may have had that too, and a second one kills.
  const auto pass_on_interruption = [&] {
    if (IsInterrupted() && !asked) asked = kill(id_, SIGUSR1) == 0;
  };
  while (const std::optional<Json> message = channel_->Receive(pass_on_interruption)) {
    switch (message->at("event").get<Event>()) {
      case Event::kBegun:
        states[round.at(message->at("item"))].begun = true;
        break;
      case Event::kEnded:
        states[round.at(message->at("item"))].report =
            ItemReport{message->at("error"), message->at("amount")};
        break;
      case Event::kFinished:
        ThrowIfInterrupted();
        return 0;
      case Event::kStopped:
        throw Interrupted();
      case Event::kWrongCall:
        throw UsageError(message->at("error").get<std::string>());
      case Event::kGaveUp:
        throw Error(message->at("error").get<std::string>());
    }
  }
  return WaitForDeath();
}

std::vector<ItemReport> WorkerProcess::Run(const Json& task, const std::vector<Json>& items) {
  if (items.empty()) return {};
  std::vector<ItemState> states(items.size());
  std::deque<std::vector<size_t>> rounds = {std::vector<size_t>(items.size())};
  std::iota(rounds[0].begin(), rounds[0].end(), 0);
  for (; !rounds.empty(); rounds.pop_front()) {
    const std::vector<size_t> round = rounds.front();
    const int signal = RunRound(task, items, round, states);
    if (signal == 0) continue;
    std::vector<size_t> waiting;
    for (const size_t item : round) {
      ItemState& state = states[item];
      if (state.report) continue;
      if (!state.begun) {
        waiting.push_back(item);
      } else if (round.size() == 1) {
        state.report = {.error = CrashText(signal), .crashed = true};
      } else {
        state.begun = false;
        rounds.push_back({item});
      }
    }
    if (waiting.size() == round.size())
      throw Error(Format("the worker process crashed at its start ({})", strsignal(signal)));
    if (!waiting.empty()) rounds.push_back(waiting);
  }
  std::vector<ItemReport> reports;
  for (const ItemState& state : states)
    reports.push_back(state.report.value_or(ItemReport{"the worker process skipped it"}));
  return reports;
}

void ServeParent(const TaskHandler& handle) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "cdscore");
  MessageChannel parent(kWorkerDescriptor);
  while (const std::optional<Json> request = parent.Receive()) {
    // It died before the signal above was set.
    if (request->at("parent") != getppid()) break;
    parent.Send(Handle(*request, handle, parent));
  }
  // The parent is waiting, and unloading the libraries takes longer than a small slide.
  _exit(0);
}

}  // namespace cdscore
