#include <map>
#include <set>

#include "cdscore/annotation/write.h"
#include "cdscore/core/error.h"
#include "cdscore/io/files.h"
#include "cdscore/study/study_plan.h"
#include "support/slides.h"

namespace cdscore {
namespace {

TEST(StudyPlan, ThePapersDesignHasItsRunsAndKeepsOneTargetGroup) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const auto& [indication, count] :
       {std::pair("HNSCC", 22), {"GC", 10}, {"NSCLC", 10}, {"TNBC", 10}}) {
    for (int i = 0; i < count; ++i) groups[indication].push_back(indication + std::to_string(i));
  }
  std::map<std::string, int> runs;
  std::set<std::string> added;
  for (const std::vector<StudyRun>& chain :
       PlanStudy({"HNSCC", {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 22}, {1, 5, 10, 15, 22}}, groups)) {
    for (const StudyRun& run : chain) {
      ++runs[run.experiment];
      EXPECT_EQ(std::set(run.groups.begin(), run.groups.end()).size(),
                run.size + (run.parent.empty() ? 0 : 1));
      if (!run.parent.empty()) added.insert(run.groups.back());
    }
  }
  EXPECT_EQ(runs,
            (std::map<std::string, int>{{"ablation", 60}, {"fine_tuning", 75}, {"matrix", 20}}));
  EXPECT_EQ(added.size(), 3);
  EXPECT_THAT(ErrorOf([&] { PlanStudy({"GC", {11}}, groups); }), HasSubstr("only 10"));
}

using Study = InFolder;

TEST_F(Study, ShardsResumeAndEndInOneTable) {
  std::string manifest = "image,cells,split,group\n";
  for (int seed = 0; const std::string name :
                     {"skin_train", "skin_val", "skin_test", "lung_train", "lung_test"}) {
    WriteCellsCsv(name + ".csv", {PutSlide(name + ".tif", 300, seed++).cells});
    manifest.append(name)
        .append(".tif,")
        .append(name)
        .append(".csv,")
        .append(name.substr(5))
        .append(",")
        .append(name)
        .append("\n");
  }
  Put("set.csv", manifest);
  // These runs start from random weights, so only learning finds cells.
  Put("study.yaml",
      "dataset: set.csv\nsource: skin\nsizes: [1]\nfine_tuned_sizes: [1]\nmatrix_size: 1\nrepeats: "
      "1\n"
      "training: {crop: 64, batch: 12, phases: [{steps: 150, learning_rate: 0.005}]}\n"
      "fine_tuning: {crop: 64, batch: 12, phases: [{steps: 10, learning_rate: 0.0001}]}\n");
  EXPECT_THAT(Succeeds({"study", "study.yaml", "--shard", "1/2"}), HasSubstr("still to do"));
  EXPECT_FALSE(fs::exists("cdscore-out/results.csv"));
  const auto trained =
      fs::last_write_time("cdscore-out/runs/size1-repeat1/model/model.safetensors");
  Succeeds({"study", "study.yaml"});
  EXPECT_EQ(fs::last_write_time("cdscore-out/runs/size1-repeat1/model/model.safetensors"), trained);
  const std::vector<CsvRow> rows = ReadCsv("cdscore-out/results.csv");
  ASSERT_EQ(rows.size(), 2 + 1 + 4);
  EXPECT_EQ(rows[2].at("experiment") + " " + rows[2].at("tested_on"), "fine_tuning lung");
  for (const CsvRow& row : rows) EXPECT_GT(std::stod(row.at("ap_immune")), 0.6);
  EXPECT_THAT(ReadText("cdscore-out/report.html"), HasSubstr("1 skin + 1 target"));
}

}  // namespace
}  // namespace cdscore
