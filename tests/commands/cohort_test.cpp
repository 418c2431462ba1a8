#include <chrono>
#include <csignal>
#include <thread>

#include "cdscore/core/random.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "support/cohorts.h"

namespace cdscore {
namespace {

TEST_F(Cohorts, RunningAgainRedoesExactlyWhatChanged) {
  PutCohort(2);
  Succeeds(Call("run", "out"));
  fs::last_write_time("s0.tif", fs::file_time_type::clock::now());
  EXPECT_EQ(Redone(Call("run", "out")), "--");
  PutRegions("s1.geojson", {{"Tumor", Disc({700, 700}, 250)}});
  EXPECT_THAT(Succeeds(Call("status", "out")), HasSubstr("1 done, 0 failed, 1 pending"));
  EXPECT_EQ(Redone(Call("run", "out")), "-s");
  PutSlide("s0.tif", 900, 7);
  EXPECT_EQ(Redone(Call("run", "out")), "d-");
  EXPECT_EQ(Redone({"cohort", "run", "m.csv", "--out", "out", "--margin-um", "70"}), "ss");
  EXPECT_EQ(Redone(Call("run", "out", {"--tile-px", "512"})), "dd");
}

TEST_F(Cohorts, FailedPendingAndExcludedSlidesStayVisibleAndAFailureIsRetried) {
  PutCohort(3);
  Put("m.csv",
      "slide,patient,marker,regions,exclude\ns0.tif,007,CD3,s0.geojson,\ns1.tif,=b,CD3,s1.geojson,"
      "no\ngone.tif,c,CD3,,torn\ns2.tif,d,CD3,s2.geojson,\n");
  CorruptTile("s1.tif", {700, 600});
  EXPECT_EQ(Cdscore(Call("run", "out", {"--shard", "2/3"})).status, 1);
  Succeeds(Call("run", "out", {"--shard", "1/4"}));
  Tables("out");
  const std::vector<CsvRow> slides = ReadCsv("out/slides.csv");
  const std::vector<CsvRow> patients = ReadCsv("out/patients.csv");
  for (size_t i = 0; const char* status : {"done", "failed", "excluded", "pending"}) {
    EXPECT_EQ(slides.at(i).at("status"), status);
    EXPECT_EQ(patients.at(i).at("score"), i == 0 ? "50" : "");
    EXPECT_EQ(patients.at(i).at("flags").starts_with(status), i > 0);
    ++i;
  }
  EXPECT_THAT(slides[1].at("error"), HasSubstr("damaged"));
  EXPECT_EQ(patients[0].at("patient") + patients[1].at("patient"), "007'=b");
  PutSlide("s1.tif", 900, 1);
  EXPECT_THAT(Succeeds(Call("run", "out")),
              HasSubstr("3 done, 0 failed, 0 pending, 0 held, 1 excluded"));
}

TEST_F(Cohorts, EveryProblemIsListedAtOnce) {
  PutCohort(2);
  PutPng("plain.png", cv::Mat(9, 9, CV_8UC3, cv::Scalar::all(240)));
  Put("m.csv",
      "slide,patient,regions,mpp\ns0.tif,a,nowhere.xml,\ngone.svs,b,,\nplain.png,c,,\n./"
      "s0.tif,d,,\ns1.tif,a,,7\n");
  for (const Arguments& more : {Arguments{"--dry-run"}, Arguments{}}) {
    const Finished run = Cdscore(Call("run", "out", more));
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, AllOf(HasSubstr("nowhere.xml"), HasSubstr("gone.svs"), HasSubstr("--mpp"),
                               HasSubstr("duplicate of line 2"), HasSubstr("line 6: the mpp"),
                               HasSubstr("needs a marker")));
    EXPECT_FALSE(fs::exists("out"));
  }
}

TEST_F(Cohorts, AFolderServesAsAManifestAndHostileNamesStayText) {
  const std::string name = "<img src=x> \"é\", $(touch ran) 'q'";
  PutRegions("in/" + name + ".geojson", {{"Tumor", PutSlide("in/" + name + ".tif").tumor}});
  PutSlide("in/=cmd.tif", 400, 1);
  PutSlide("in/=cmd.tiff", 400, 2);
  EXPECT_THAT(Succeeds({"cohort", "run", "in", "--dry-run"}),
              AllOf(HasSubstr("3 slides to do"), HasSubstr("Estimated memory")));
  Succeeds({"cohort", "run", "in"});
  Succeeds({"cohort", "merge", "in"});
  const std::vector<CsvRow> slides = ReadCsv("cdscore-out/slides.csv");
  EXPECT_EQ(slides.at(0).at("slide"), name + ".tif");
  EXPECT_NE(slides.at(0).at("margin_per_mm2"), "");
  EXPECT_EQ(slides.at(1).at("slide"), "'=cmd.tif");
  EXPECT_NE(slides.at(1).at("folder"), slides.at(2).at("folder"));
  for (const std::string& page : {std::string("cdscore-out"), "cdscore-out/" + name}) {
    EXPECT_THAT(ReadText(page + "/report.html"),
                AllOf(Not(HasSubstr("<img src=x")), Not(HasSubstr("mmunoscore"))));
  }
  EXPECT_THAT(
      Fails({"cohort", "submit", "in", "--out", "fresh", "--dry-run", "--partition", "a\nb"}, 2),
      HasSubstr("not a plain sbatch option"));
}

TEST_F(Cohorts, ResultsOfOtherSettingsOrOtherCohortsAreNeitherPooledNorLost) {
  PutCohort(2);
  Succeeds(Call("run", "out", {"--shard", "1/2", "--precision", "float32"}));
  Succeeds(Call("run", "out", {"--shard", "2/2", "--no-artefacts", "--reset-settings"}));
  EXPECT_THAT(Cdscore(Call("merge", "out")).err, HasSubstr("not pooled"));
  EXPECT_EQ(ReadCsv("out/slides.csv").at(0).at("status"), "pending");
  PutSlide("other/s0.tif", 400, 9);
  const std::string cells = ReadText("out/s0/cells.csv");
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(
        Cdscore({"cohort", "run", Put("other.csv", "slide\nother/s0.tif\n"), "--out", "out"}).err,
        HasSubstr("--force"));
    EXPECT_EQ(ReadText("out/s0/cells.csv"), cells);
  }
}

TEST_F(Cohorts, OneConfigServesEveryStep) {
  PutCohort(2);
  Put("study.yaml",
      "manifest: m.csv\nout: out\nmargin_um: 50\npartition: short\nmin_area_mm2: 0.01\n");
  for (const char* step : {"run", "status", "merge", "submit"})
    Succeeds({"cohort", step, "--config", "study.yaml"});
  EXPECT_EQ(ReadCsv("out/patients.csv").at(0).at("score"), "50");
  EXPECT_THAT(Succeeds(Call("status", "out", {"--config", Put("wider.yaml", "margin_um: 60")})),
              HasSubstr("2 pending"));
}

TEST_F(Cohorts, ASavedReferenceScoresAnotherCohort) {
  PutCohort(6);
  Succeeds(Call("run", "all"));
  Tables("all");
  const std::vector<CsvRow> patients = ReadCsv("all/patients.csv");
  EXPECT_EQ(ReadCsv("all/slides.csv").at(0).at("batch"), "'=A1");
  Put("m.csv",
      "slide,patient,marker,regions\ns4.tif,new,CD3,s4.geojson\ns5.tif,new,CD8,s5.geojson\n");
  Succeeds(Call("run", "one"));
  Succeeds(Call("merge", "one", {"--reference", "all/reference.json"}));
  EXPECT_EQ(ReadCsv("one/patients.csv").at(0).at("CD8_margin_percentile"),
            patients.at(2).at("cd8_margin_percentile"));
  EXPECT_EQ(ReadCsv("one/patients.csv").at(0).at("score"), patients.at(2).at("score"));
  Succeeds({"cohort", "run", "m.csv", "--out", "one", "--margin-um", "80"});
  EXPECT_THAT(Fails(Call("merge", "one", {"--reference", "all/reference.json"})),
              HasSubstr("margin_um"));
}

TEST_F(Cohorts, KillsAndConcurrentRunsLeadToTheSameTables) {
  PutCohort(24);
  Succeeds(Call("run", "unbroken"));
  const std::string tables = Tables("unbroken");

  // Each kill comes at a random moment of a run that has begun to write. Half of the results are
  // taken away each time, so that there is work to interrupt.
  Random random{0};
  int unfinished = 0;
  for (int kills = 0; kills < 20; ++kills) {
    fs::remove("killed/cohort.json");
    for (int i = 12; i < 24; ++i) fs::remove_all("killed/s" + std::to_string(i));
    const Process run = Start(Call("run", "killed"));
    WaitUntil([] { return fs::exists("killed/cohort.json"); });
    std::this_thread::sleep_for(std::chrono::milliseconds(random.Below(250)));
    kill(run.Id(), SIGKILL);
    run.Wait();
    const Json counts = Json::parse(Succeeds(Call("status", "killed", {"--json"})));
    unfinished += counts.at("pending") > 0 ? 1 : 0;
  }
  EXPECT_GE(unfinished, 15);
  Succeeds(Call("run", "killed"));
  EXPECT_EQ(Tables("killed"), tables);
  EXPECT_THAT(Tree("killed"), testing::Each(Not(testing::EndsWith("/result"))));

  const Process first = Start(Call("run", "twice"));
  Succeeds(Call("run", "twice"));
  EXPECT_EQ(first.Wait().status, 0);
  EXPECT_EQ(Tables("twice"), tables);
}

TEST_F(Cohorts, SigtermStopsCleanly) {
  PutCohort(8, 1600);
  const Process run = Start(Call("run", "out", {"--threads", "1", "--precision", "float32"}));
  WaitUntil([] { return fs::exists("out/s0"); });
  kill(run.Id(), SIGTERM);
  EXPECT_THAT(run.Wait().err, HasSubstr("interrupted"));
  EXPECT_THAT(Tree("out"), testing::Each(Not(HasSubstr("partial"))));
  EXPECT_THAT(Succeeds(Call("status", "out")), testing::ContainsRegex("0 failed, [1-8] pending"));
}

}  // namespace
}  // namespace cdscore
