#include <regex>

#include "cdscore/core/error.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "support/slides.h"

namespace cdscore {
namespace {

// Opens what cdscore 0.2.0 stored from simulated slides; see tests/stored/README.md.
// A table may have gained rows and columns, and a flag its reason.
void ExpectSameValues(const std::vector<CsvRow>& now, const std::vector<CsvRow>& stored) {
  ASSERT_GE(now.size(), stored.size());
  ASSERT_FALSE(stored.empty());
  static const std::regex kReason(R"( \([^|]*\))");
  for (size_t i = 0; i < stored.size(); ++i) {
    for (const auto& [column, value] : stored[i])
      EXPECT_EQ(column == "flags" ? std::regex_replace(now[i].at(column), kReason, "")
                                  : now[i].at(column),
                value)
          << column;
  }
}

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
    ExpectSameValues(ReadCsv("again" + table), ReadCsv("scored/s0" + table));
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
  const std::array tables = {ReadCsv("cohort/slides.csv"), ReadCsv("cohort/patients.csv")};
  const auto expect_same_tables = [&] {
    ExpectSameValues(ReadCsv("cohort/slides.csv"), tables[0]);
    ExpectSameValues(ReadCsv("cohort/patients.csv"), tables[1]);
  };
  fs::copy_file("cohort/reference.json", "reference.json");
  Succeeds({"cohort", "merge", "--config", "study.yaml"});
  expect_same_tables();
  Succeeds(
      {"cohort", "merge", "--config", "study.yaml", "--reference", "reference.json", "--force"});
  expect_same_tables();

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
    stored.erase("slides");
    for (const auto& [key, value] : stored.items()) EXPECT_EQ(config.at(key), value) << key;
  }
}

}  // namespace
}  // namespace cdscore
