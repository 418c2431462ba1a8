#include <csignal>
#include <functional>
#include <map>

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using Contents = std::map<std::string, std::string>;

Contents ContentsOf(const fs::path& folder) {
  Contents contents;
  if (!fs::exists(folder)) return contents;
  for (const std::string& name : Tree(folder)) {
    if (fs::is_regular_file(folder / name)) contents[name] = ReadBytes(folder / name);
  }
  return contents;
}

Arguments OnFaultyDisk(Arguments faults) {
  // AddressSanitizer otherwise insists on being the first library.
  faults.insert(faults.end(),
                {"LD_PRELOAD=" CDSCORE_FAULTY_DISK, "ASAN_OPTIONS=verify_asan_link_order=0"});
  return faults;
}

class SafeResults : public InFolder {
 protected:
  // Replaces a scored result with a user's file in it, killing the run at each rename in turn.
  // Returns the number of kills. After each, `recover` runs.
  static int KillAtEachRename(const Arguments& faults, const std::function<void()>& recover) {
    PutRegions("a.geojson", {{"Tumor", PutSlide("a.tif", 400, 1).tumor}});
    const Arguments call = {"detect", "a.tif", "--regions", "a.geojson", "--force"};
    Succeeds(call);
    Put("cdscore-out/a/mine/notes.txt", "keep");
    const Contents earlier = ContentsOf("cdscore-out/a");
    fs::copy("cdscore-out", "earlier", fs::copy_options::recursive);
    PutRegions("a.geojson", {{"Tumor", PutSlide("a.tif", 500, 2).tumor}});
    Succeeds(call);
    const Contents later = ContentsOf("cdscore-out/a");
    EXPECT_NE(later.at("cells.csv"), earlier.at("cells.csv"));
    EXPECT_EQ(later.at("mine/notes.txt"), "keep");

    for (int kills = 0;; ++kills) {
      fs::remove_all("cdscore-out");
      fs::copy("earlier", "cdscore-out", fs::copy_options::recursive);
      Arguments environment = OnFaultyDisk(faults);
      environment.push_back("KILL_AT_RENAME=" + std::to_string(kills + 1));
      const bool killed = Cdscore(call, environment).status == 128 + SIGKILL;
      if (killed) recover();
      EXPECT_TRUE(ContentsOf("cdscore-out/a") == (killed ? earlier : later)) << kills;
      if (!killed) return kills;
    }
  }
};

TEST_F(SafeResults, KilledAtEachRenameAResultIsWhollyOldOrWhollyNew) {
  EXPECT_EQ(KillAtEachRename({}, [] {}), 1);
}

TEST_F(SafeResults, WhereFoldersCannotBeExchangedTheNextRunPutsTheOldResultBack) {
  const auto run_without_force = [] {
    EXPECT_THAT(Fails({"detect", "a.tif"}), HasSubstr("other inputs"));
  };
  EXPECT_EQ(KillAtEachRename({"DISK_CANNOT_EXCHANGE=1"}, run_without_force), 2);
}

TEST_F(SafeResults, ADiskWithoutLocksIsRefused) {
  PutSlide("a.tif", 400);
  const Finished run = Cdscore({"detect", "a.tif"}, OnFaultyDisk({"DISK_CANNOT_LOCK=1"}));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("cannot be locked"));
  EXPECT_FALSE(fs::exists("cdscore-out/a"));
}

TEST_F(SafeResults, AnInputIsNotReplacedEvenByForce) {
  PutSlide("a.tif", 400);
  const std::string manifest = ReadText(Put("slides.csv", "slide\na.tif\n"));
  Succeeds({"cohort", "run", "slides.csv", "--out", "."});
  EXPECT_THAT(Fails({"cohort", "merge", "slides.csv", "--out", ".", "--force"}),
              HasSubstr("is an input"));
  EXPECT_EQ(ReadText("slides.csv"), manifest);

  const std::string config = ReadText(Put("study/cohort.json", R"({"margin_um": 50})"));
  EXPECT_THAT(Fails({"cohort", "run", "slides.csv", "--config", "study/cohort.json", "--out",
                     "study", "--force"}),
              HasSubstr("rename it"));
  EXPECT_EQ(ReadText("study/cohort.json"), config);
}

TEST_F(SafeResults, ABatchLogHasTimeStampsButItsErrorsStartTheLine) {
  const std::string log = Cdscore({"detect", "missing.svs", "--verbose"}).err;
  EXPECT_THAT(log, testing::ContainsRegex("^20[0-9-]{8} [0-9:]{8} .*\nerror: "));
}

TEST_F(SafeResults, ASlideThatCrashesItsReaderFailsAlone) {
  for (int i = 0; i < 4; ++i) PutSlide(Format("in/s{}.tif", i), 400, i);
  const Finished run =
      Cdscore({"cohort", "run", "in"}, OnFaultyDisk({"CRASH_ON_READING=in/s1.tif"}));
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("s1.tif: the process that read it crashed"));
  EXPECT_THAT(run.out, HasSubstr("3 done, 1 failed"));
}

TEST_F(SafeResults, ACrashIsSeenByACallerThatIgnoresItsChildren) {
  PutSlide("in/a.tif", 400);
  const Finished run =
      Process({"/usr/bin/env", "--ignore-signal=CHLD", CDSCORE_EXECUTABLE, "cohort", "run", "in"},
              OnFaultyDisk({"CRASH_ON_READING=in/a.tif"}))
          .Wait();
  EXPECT_THAT(run.out, HasSubstr("0 done, 1 failed"));
}

}  // namespace
}  // namespace cdscore
