#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "cdscore/core/cell.h"
#include "cdscore/core/error.h"
#include "cdscore/core/random.h"
#include "cdscore/io/json.h"

namespace cdscore {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Arguments = std::vector<std::string>;
using CsvRow = std::map<std::string, std::string>;

struct Finished {
  int status = 0;  // 128 plus the signal, if one ended it
  std::string out;
  std::string err;
};

// A program that runs in the background, in the current folder.
class Process {
 public:
  // `environment` has entries NAME=VALUE.
  explicit Process(const Arguments& command, const Arguments& environment = {});
  int Id() const { return id_; }
  Finished Wait() const;

 private:
  int id_ = 0;
  std::string log_;
};

// Each test runs in an empty folder of its own.
class InFolder : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

 private:
  fs::path folder_;
};

// The same for tests on the real data, which skip where that is missing.
class WithRealData : public InFolder {
 protected:
  void SetUp() override;
};

fs::path RealData(const std::string& relative);
fs::path SourceFile(const std::string& relative);
// Skips the test, or fails it where CDSCORE_NO_SKIPS is set. The caller returns afterwards.
void Skip(const std::string& reason);

Process Start(Arguments arguments, const Arguments& environment = {});
Finished Cdscore(const Arguments& arguments, const Arguments& environment = {});
// Fails the test unless it exits with 0. Returns standard output.
std::string Succeeds(const Arguments& arguments, const Arguments& environment = {});
// Fails the test unless it exits with `status` and one line of error. Returns that line.
std::string Fails(const Arguments& arguments, int status = 1);
// The message of the Error that `work` throws, or "".
std::string ErrorOf(const std::function<void()>& work);

// Fails the test if that takes over two minutes.
void WaitUntil(const std::function<bool()>& holds);

// Writes a file and any folders above it, and returns its path.
std::string Put(const fs::path& path, std::string_view text);
double NumberIn(const fs::path& record, const std::string& pointer);
std::vector<CsvRow> ReadCsv(const fs::path& path);
// Everything under a folder, hidden files too.
std::vector<std::string> Tree(const fs::path& folder);

// The share of cells that have a partner within `radius` pixels: their F1.
double MatchedShare(const Cells& a, const Cells& b, double radius, bool same_class = false);
void ExpectCountsWithin(const Cells& a, const Cells& b, double share);
// Of immune, tumor and other.
std::vector<int64_t> BuiltInCounts(const Cells& cells);

Cells RandomCells(int count, double side, Random& random);

}  // namespace cdscore
