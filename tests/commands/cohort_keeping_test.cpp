#include "cdscore/annotation/write.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "support/cohorts.h"

namespace cdscore {
namespace {

using CohortKeeping = Cohorts;

int Done(const std::string& out = "out") {
  return Json::parse(Succeeds({"cohort", "status", "m.csv", "--out", out, "--json"})).at("done");
}

TEST_F(CohortKeeping, SettingsStayUntilTheUserChangesThem) {
  PutCohort(2);
  Succeeds(Call("run", "out", {"--no-artefacts"}));
  EXPECT_EQ(Redone({"cohort", "run", "m.csv", "--out", "out"}), "--");
  // A value that happens to be the default is a value too.
  Put("default.yaml", "margin_um: 500");
  EXPECT_THAT(Succeeds(Call("merge", "out", {"--config", "default.yaml"})), HasSubstr("2 pending"));
  EXPECT_EQ(Redone({"cohort", "run", "m.csv", "--out", "out", "--margin-um", "500"}), "ss");
  EXPECT_EQ(Redone({"cohort", "run", "m.csv", "--out", "out", "--reset-settings"}), "dd");
}

TEST_F(CohortKeeping, AnotherMethodOrModelNeedsForceAndIsThenKept) {
  PutCohort(2);
  Succeeds(Call("run", "out"));
  EXPECT_THAT(Fails(Call("run", "out", {"--method", "dab"})),
              AllOf(HasSubstr("method detect, not dab"), HasSubstr("--force")));
  EXPECT_THAT(Fails(Call("submit", "out", {"--model", "likelihood"})), HasSubstr("another model"));
  EXPECT_EQ(Done(), 2);
  Succeeds(Call("run", "out", {"--method", "dab", "--force"}));
  EXPECT_THAT(Cdscore(Call("run", "out")).err, HasSubstr("0 of 2 slides to do"));
  EXPECT_TRUE(fs::exists("out/s0/mask.tif"));
}

TEST_F(CohortKeeping, EditedFilesAreReplacedOnlyByForce) {
  PutCohort(2);
  Succeeds(Call("run", "out"));
  Put("out/s0/cells.csv", "");
  Put("out/s1/regions.csv", "mine");
  EXPECT_THAT(Succeeds(Call("status", "out")), HasSubstr("cells.csv has been edited"));
  const Arguments wider = {"cohort", "run", "m.csv", "--out", "out", "--margin-um", "70"};
  EXPECT_THAT(Cdscore(wider).out, HasSubstr("0 done, 2 failed"));
  EXPECT_EQ(ReadText("out/s0/cells.csv") + ReadText("out/s1/regions.csv"), "mine");
  Succeeds(Call("run", "out", {"--force"}));
  EXPECT_EQ(Done(), 2);
}

TEST_F(CohortKeeping, AnArchivedSlideKeepsItsResult) {
  PutCohort(2);
  const auto put_rows = [](const std::string& rows) {
    Put("m.csv", "slide,patient,marker,regions\n" + rows);
  };
  put_rows("s0.tif,a,CD3,s0.geojson\ns1.tif,b,cd3,s1.geojson\n");
  Succeeds(Call("run", "out"));
  fs::remove("s0.tif");
  fs::remove("s1.tif");

  put_rows("s1.tif,b,cd3,s1.geojson\ns0.tif,a,CD3,s0.geojson\n");
  EXPECT_EQ(Done(), 2) << "sorted";
  fs::remove("out/s0/report.html");
  EXPECT_EQ(Done(), 2) << "without a report";
  PutSlide("new/s0.tif", 400, 7);
  put_rows("s0.tif,a,CD3,s0.geojson\ns1.tif,b,CD3,s1.geojson\nnew/s0.tif,c,CD3,\n");
  Succeeds(Call("run", "out"));
  EXPECT_EQ(Done(), 3) << "with a namesake";
  fs::copy("out", "copy", fs::copy_options::recursive);
  fs::remove_all("copy/.cohort");
  EXPECT_EQ(Done("copy"), 3) << "copied";
  put_rows("tape/s1.tif,b,CD3,s1.geojson\n");
  EXPECT_EQ(Done(), 1) << "moved";
}

TEST_F(CohortKeeping, TablesAndReportNameNoFolder) {
  PutCohort(1);
  Put("m.csv", "slide,regions\nmy scans/gone.svs,\ns0.tif,drawn by me/gone.xml\n");
  EXPECT_THAT(Cdscore(Call("run", "out")).err, HasSubstr(fs::current_path().string()));
  const std::string tables = Tables("out");
  EXPECT_THAT(
      tables + ReadText("out/report.html"),
      AllOf(HasSubstr("gone.xml: cannot be read"), Not(HasSubstr(fs::current_path().string()))));
}

TEST_F(CohortKeeping, AReferenceMustBeOfTheSameStainAndExtent) {
  PutCohort(1);
  Put("m.csv", "slide,regions\ns0.tif,s0.geojson\n");
  Succeeds(Call("run", "out"));
  Tables("out");
  for (const auto& [flag, difference] :
       {std::pair("--stain=he", "stains"), {"--only-regions", "only_regions"}}) {
    Succeeds(Call("run", difference, {flag}));
    EXPECT_THAT(Fails(Call("merge", difference, {"--reference", "out/reference.json"})),
                HasSubstr(difference));
  }
}

TEST_F(CohortKeeping, EvaluateTakesACohortsMasksButNotThoseOfTwoMethods) {
  for (const int seed : {0, 1}) {
    const std::string name = "s" + std::to_string(seed);
    WriteCellsCsv(Put("truth/" + name + ".csv", ""), {PutSlide(name + ".tif", 400, seed).cells});
  }
  Put("m.csv", "slide\ns0.tif\ns1.tif\n");
  Succeeds(Call("run", "out", {"--method", "dab"}));
  Tables("out");
  const Arguments evaluate = {"evaluate", "--truth", "truth", "--pred", "out", "--force"};
  Succeeds(evaluate);
  EXPECT_EQ(NumberIn("cdscore-out/metrics.json", "/protocol/images"), 2);
  Succeeds({"stain", "s1.tif", "--method", "entropy", "--out", "out", "--force"});
  EXPECT_THAT(Fails(evaluate), HasSubstr("not measured alike"));
}

}  // namespace
}  // namespace cdscore
