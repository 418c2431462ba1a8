#include <algorithm>
#include <array>

#include "cdscore/cohort/patients.h"
#include "cdscore/core/shard.h"
#include "support/support.h"

namespace cdscore {
namespace {

struct Study {
  Manifest manifest;
  std::vector<SlideState> states;

  void Add(const std::string& patient, const std::string& marker, int immune, double area,
           SlideStatus status = SlideStatus::kDone) {
    manifest.rows.push_back({.slide_text = "slide",
                             .patient = patient,
                             .marker = marker,
                             .exclude = status == SlideStatus::kExcluded ? "torn" : ""});
    const RegionTotals region{area, {immune}};
    states.push_back({.status = status, .scores = {{region, region, region, region}}});
  }

  Json Value(size_t patient, const std::string& column) const {
    const PatientPool pool(manifest, states, Measure::CellDensity(), 0.1);
    const Table table = pool.ToTable(pool.OwnDistribution());
    return table.rows.at(patient).at(std::ranges::find(table.columns, column) -
                                     table.columns.begin());
  }
};

TEST(Patients, PoolTotalCountOverTotalAreaAndTiesTakeTheMidRank) {
  Study study;
  study.Add("a", "CD3", 10, 1);
  study.Add("a", "CD3", 90, 3);
  study.Add("a", "CD3", 999, 1, SlideStatus::kExcluded);
  study.Add("b", "CD3", 25, 1);
  study.Add("c", "CD3", 5, 1);
  study.Add("d", "CD3", 70, 1);
  EXPECT_EQ(study.Value(0, "CD3_core_per_mm2"), 25);
  EXPECT_EQ(study.Value(0, "score"), 50);
  EXPECT_EQ(study.Value(1, "CD3_margin_percentile"), 50);
  EXPECT_EQ(study.Value(2, "group"), "low");
  EXPECT_EQ(study.Value(3, "score"), 87.5);
  EXPECT_EQ(MidRankPercentile({1, 2, 2, 5, 9}, 2),
            40);  // as SciPy's percentileofscore, kind "mean"
  EXPECT_THAT((std::array{ScoreGroup(25), ScoreGroup(70), ScoreGroup(70.1)}),
              ElementsAre("low", "intermediate", "high"));
}

TEST(Patients, AMissingPartGivesNoScoreAndAFlag) {
  Study study;
  for (const char* patient : {"whole", "small", "failed", "single"})
    study.Add(patient, "CD3", 10, 1);
  study.Add("whole", "CD8", 10, 1);
  study.Add("small", "CD8", 1, 0.09);
  study.Add("failed", "CD8", 10, 1);
  study.Add("failed", "CD8", 0, 0, SlideStatus::kFailed);
  EXPECT_EQ(study.Value(0, "score"), 50);
  for (size_t patient = 1;
       const char* flag : {"too small: CD8", "failed: slide", "no slide of CD8"}) {
    EXPECT_TRUE(study.Value(patient, "score").is_null() &&
                study.Value(patient, "CD8_core_per_mm2").is_null())
        << flag;
    EXPECT_THAT(study.Value(patient++, "flags").get<std::string>(), HasSubstr(flag));
  }
}

TEST(Patients, UnlikeModelsAreNotPooled) {
  Study study;
  study.Add("a", "", 10, 1);
  study.Add("b", "", 10, 1);
  study.states[1].summary.model = {.sha256 = "other"};
  EXPECT_THAT(ErrorOf([&] { study.Value(0, "score"); }), HasSubstr("another model"));
}

TEST(Shards, AreDisjointAndCoverWhetherCountedFromZeroOrOne) {
  for (int count = 1; count < 9; ++count) {
    for (size_t position = 0; position < 40; ++position) {
      int holders = 0;
      const int first = static_cast<int>(position / 20);
      for (int i = first; i < first + count; ++i)
        holders +=
            Shard::Parse(std::to_string(i) + "/" + std::to_string(count)).Holds(position) ? 1 : 0;
      ASSERT_EQ(holders, 1);
    }
  }
  for (const char* text : {"4/3", "1", "1/0", "-1/2", "a/b"})
    EXPECT_NE(ErrorOf([&] { Shard::Parse(text); }), "") << text;
}

TEST(Patients, TheScoreIsOfCd3AndCd8WhateverElseWasStained) {
  Study study;
  for (const auto& [patient, cells] : {std::pair("a", 10), {"b", 40}}) {
    study.Add(patient, "CD3", 2 * cells, 1);
    study.Add(patient, "CD8a", cells, 1);
  }
  study.Add("a", "HE", 900, 1);
  study.Add("b", "FoxP3", 5, 1);
  EXPECT_EQ(study.Value(0, "score"), 25);
  EXPECT_EQ(study.Value(1, "score"), 75);
  EXPECT_EQ(study.Value(0, "CD8a_to_CD3_core_ratio"), 0.5);
  EXPECT_EQ(study.Value(1, "CD8a_to_FoxP3_margin_ratio"), 8);
  EXPECT_TRUE(study.Value(0, "CD8a_to_FoxP3_margin_ratio").is_null());
  EXPECT_THAT(PatientPool(study.manifest, study.states, Measure::CellDensity(), 0.1, {"foxp3"})
                  .ScoreMarkers(),
              ElementsAre("FoxP3"));
}

}  // namespace
}  // namespace cdscore
