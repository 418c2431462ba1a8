#include "cdscore/core/error.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "support/slides.h"

namespace cdscore {
namespace {

// Opens what cdscore 0.2.0 stored from simulated slides; see tests/stored/README.md.
class StoredRelease : public InFolder {
 protected:
  void SetUp() override {
    InFolder::SetUp();
    ASSERT_EQ(Process({"tar", "-xzf", SourceFile("tests/stored/0.2.0.tar.gz")}).Wait().status, 0);
  }
};

TEST_F(StoredRelease, CellsAreScoredToTheSameFigures) {
  Succeeds({"score", "cells/s0", "--regions", "s0.geojson", "--margin-um", "50", "--out", "again"});
  for (const std::string table : {"/regions.csv", "/curve.csv", "/pieces.csv"})
    EXPECT_EQ(ReadText("again" + table), ReadText("scored/s0" + table)) << table;
  Succeeds({"score", "scored/s0", "--regions", "s0.geojson", "--margin-um", "50"});
  EXPECT_EQ(ReadText("scored/s0/regions.csv"), ReadText("again/regions.csv"));
}

TEST_F(StoredRelease, AreasAndNodesAreJudgedToTheSameFigures) {
  Succeeds({"evaluate", "--truth", "cells/s0/cells.csv", "--pred", "areas/s0", "--out", "masks"});
  EXPECT_EQ(At(ReadRecord("masks/metrics.json"), "/marks"),
            At(ReadRecord("judged-areas/metrics.json"), "/marks"));
  PutSlide("s2.tif", 1200, 2);
  Succeeds({"evaluate", "--dataset", "nodes-truth.csv", "--pred", "nodes", "--out", "verdicts"});
  EXPECT_EQ(ReadText("verdicts/images.csv"), ReadText("judged-nodes/images.csv"));
}

TEST_F(StoredRelease, ACohortWithoutItsSlidesMergesToTheSameValuesAndTakesNoNewSlide) {
  const std::string tables = ReadText("cohort/slides.csv") + ReadText("cohort/patients.csv");
  fs::copy_file("cohort/reference.json", "reference.json");
  Succeeds({"cohort", "merge", "--config", "study.yaml"});
  EXPECT_EQ(ReadText("cohort/slides.csv") + ReadText("cohort/patients.csv"), tables);
  Succeeds(
      {"cohort", "merge", "--config", "study.yaml", "--reference", "reference.json", "--force"});
  EXPECT_EQ(ReadText("cohort/slides.csv") + ReadText("cohort/patients.csv"), tables);

  PutSlide("new.tif", 400);
  Put("m.csv", ReadText("m.csv") + "new.tif,c,CD3,\n");
  EXPECT_THAT(Fails({"cohort", "run", "--config", "study.yaml"}),
              AllOf(HasSubstr("cdscore 0.2.0"), HasSubstr("another --out"), HasSubstr("--force")));
  Put("m.csv", "slide,marker\nnew.tif,CD3\n");
  Succeeds({"cohort", "run", "--config", "study.yaml", "--out", "new"});
  EXPECT_THAT(Fails({"cohort", "merge", "--config", "study.yaml", "--out", "new", "--reference",
                     "reference.json"}),
              HasSubstr("results_version"));
}

TEST_F(StoredRelease, ItsModelAndItsRecordedConfigsRun) {
  PutSlide("a.tif", 300);
  Succeeds({"detect", "a.tif", "--model", "model.safetensors"});
  EXPECT_EQ(TextAt(ReadRecord("cdscore-out/a/summary.json"), "/model/name"), "stored");
  for (const auto& [command, result] : {std::pair("detect", "cells"), {"stain", "areas"}}) {
    const fs::path record = fs::path(result) / "s0/summary.json";
    Succeeds({command, "a.tif", "--config", record, "--out", command});
    Json config = At(ReadRecord(fs::path(command) / "a/summary.json"), "/config");
    Json stored = At(ReadRecord(record), "/config");
    for (const char* key : {"slides", "chromogen", "scene"}) config.erase(key);
    stored.erase("slides");
    EXPECT_EQ(config, stored);
  }
}

}  // namespace
}  // namespace cdscore
