#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "cdscore/core/class_set.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/metrics/tally.h"
#include "support/support.h"

namespace cdscore {

Process::Process(const Arguments& command, const Arguments& environment) {
  static int count = 0;
  log_ = fs::absolute("../log-" + std::to_string(count++));
  Arguments words = {"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (log_ + ".out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (log_ + ".err").c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, "env", &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Finished Process::Wait() const {
  int status = 0;
  waitpid(id_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          ReadBytes(log_ + ".out"), ReadBytes(log_ + ".err")};
}

void InFolder::SetUp() {
  std::string pattern = fs::temp_directory_path() / "cdscore-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
  fs::create_directory(folder_ / "work");
  fs::current_path(folder_ / "work");
}

void InFolder::TearDown() {
  fs::current_path(folder_.parent_path());
  fs::remove_all(folder_);
}

void WithRealData::SetUp() {
  InFolder::SetUp();
  if (!fs::exists(RealData("data")))
    Skip("the real data is neither in ../shared nor at $CDSCORE_TEST_DATA");
}

fs::path SourceFile(const std::string& relative) { return fs::path(CDSCORE_SOURCE_DIR) / relative; }

fs::path RealData(const std::string& relative) {
  const char* given = std::getenv("CDSCORE_TEST_DATA");
  return (given != nullptr ? fs::path(given) : SourceFile("../shared")) / relative;
}

void Skip(const std::string& reason) {
  if (std::getenv("CDSCORE_NO_SKIPS") != nullptr) FAIL() << reason;
  GTEST_SKIP() << reason;
}

Process Start(Arguments arguments, const Arguments& environment) {
  arguments.insert(arguments.begin(), CDSCORE_EXECUTABLE);
  return Process(arguments, environment);
}

Finished Cdscore(const Arguments& arguments, const Arguments& environment) {
  return Start(arguments, environment).Wait();
}

std::string Succeeds(const Arguments& arguments, const Arguments& environment) {
  const Finished run = Cdscore(arguments, environment);
  EXPECT_EQ(run.status, 0) << Join(arguments, " ") << "\n" << run.err;
  return run.out;
}

std::string Fails(const Arguments& arguments, int status) {
  const Finished run = Cdscore(arguments);
  EXPECT_EQ(run.status, status) << Join(arguments, " ") << "\n" << run.err;
  EXPECT_THAT(run.err, testing::MatchesRegex("error: [^\n]+\n"));
  return run.err;
}

std::string ErrorOf(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

void WaitUntil(const std::function<bool()>& holds) {
  for (int waits = 0; !holds(); usleep(2000)) ASSERT_LT(++waits, 60'000);
}

std::string Put(const fs::path& path, std::string_view text) {
  fs::create_directories(fs::absolute(path).parent_path());
  WriteFile(path, text);
  return path;
}

double NumberIn(const fs::path& record, const std::string& pointer) {
  return NumberAt(ReadRecord(record), pointer).value_or(NAN);
}

std::vector<CsvRow> ReadCsv(const fs::path& path) {
  TableReader table(path, ReadText(path), [](const TableReader& /*header*/) { return true; }, "");
  std::vector<CsvRow> rows;
  while (table.Next()) {
    CsvRow& row = rows.emplace_back();
    for (int column = 0; column < std::ssize(table.Header()); ++column)
      row[table.Header()[column]] = table.Text(column);
  }
  return rows;
}

std::vector<std::string> Tree(const fs::path& folder) {
  std::vector<std::string> names;
  if (!fs::exists(folder)) return names;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    names.push_back(entry.path().lexically_relative(folder));
  std::ranges::sort(names);
  return names;
}

double MatchedShare(const Cells& a, const Cells& b, double radius, bool same_class) {
  const Confusion confusion = Confuse(a, b, Match(Centres(a), Centres(b), {radius}));
  return confusion.Detection().F1().value_or(0) *
         (same_class ? confusion.ClassAgreement().value_or(0) : 1);
}

void ExpectCountsWithin(const Cells& a, const Cells& b, double share) {
  for (const CellClass type : kBuiltInClasses) {
    const auto count = [&](const Cells& cells) {
      return static_cast<double>(CountByClass(cells)[Index(type)]);
    };
    EXPECT_NEAR(count(b), count(a), share * count(a)) << ClassSet().Name(type);
  }
}

std::vector<int64_t> BuiltInCounts(const Cells& cells) {
  const PerClass<int64_t> counts = CountByClass(cells);
  return {counts.begin(), counts.begin() + kBuiltInClassCount};
}

Cells RandomCells(int count, double side, Random& random) {
  Cells cells(count);
  for (Cell& cell : cells) {
    const auto quarters = [&](double most) { return std::round(4 * random.Uniform(0, most)) / 4; };
    cell = {{quarters(side), quarters(side)},
            static_cast<float>(1 + quarters(20)),
            static_cast<float>(1 + quarters(20)),
            static_cast<float>(random.Below(101) / 100.0),
            kBuiltInClasses.at(random.Below(kBuiltInClassCount))};
  }
  return cells;
}

}  // namespace cdscore
