#include <csignal>

#include "cdscore/annotation/write.h"
#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "cdscore/nn/model.h"
#include "support/slides.h"

namespace cdscore {
namespace {

class Training : public InFolder {
 protected:
  // Images with cells, one with only a count, and a test image that is not there to be opened.
  static void PutDataset() {
    std::string manifest = "image,cells,count,split\nabsent.tif,,3,test\n";
    for (int i = 0; i < 4; ++i) {
      const std::string name = "data/" + std::to_string(i);
      const SimulatedSlide slide = PutSlide(name + ".tif", 400, i);
      WriteCellsCsv(name + ".csv", {slide.cells});
      const std::string labels =
          i == 0 ? "," + std::to_string(CountByClass(slide.cells)[0]) : std::to_string(i) + ".csv,";
      manifest.append(std::to_string(i))
          .append(".tif,")
          .append(labels)
          .append(i == 3 ? ",val\n" : ",train\n");
    }
    Put("data/manifest.csv", manifest);
    Put("recipe.yaml",
        "dataset: [data]\nbatch: 20\ncrop: 64\nepoch_steps: 40\nphases:\n"
        "  - {steps: 200, learning_rate: 0.005, self_label: false}\n  - {steps: 80, learning_rate: "
        "0.001}\n"
        "  - {steps: 10, learning_rate: 0.00005, quantized: true}\n");
  }
};

TEST_F(Training, LearnsAndRepeatsExactlyAcrossThreadsAndAKill) {
  PutDataset();
  Succeeds({"train", "--config", "recipe.yaml", "--out", "a", "--threads", "1"});
  Succeeds({"evaluate", "--dataset", "data", "--split", "val", "--model", "a/model.safetensors"});
  EXPECT_GT(NumberIn("cdscore-out/metrics.json", "/mean_class_f1"), 0.8);
  EXPECT_THAT(ReadText("a/report.html"), HasSubstr("<svg"));
  EXPECT_THAT(Model::Parse(ReadBytes("a/model.safetensors")).provenance,
              Not(HasSubstr(fs::current_path().string())));

  // The kill comes once the model has begun to label images itself.
  const Process run = Start({"train", "--config", "recipe.yaml", "--out", "b", "--threads", "2"});
  WaitUntil([] {
    return fs::exists("b/checkpoint.safetensors") &&
           ReadStart("b/checkpoint.safetensors", 1 << 17).find("teacher/") != std::string::npos;
  });
  kill(run.Id(), SIGKILL);
  run.Wait();
  EXPECT_THAT(Cdscore({"train", "--config", "recipe.yaml", "--out", "b"}).err,
              HasSubstr("resuming"));
  EXPECT_TRUE(ReadBytes("a/model.safetensors") == ReadBytes("b/model.safetensors"));
  EXPECT_THAT(Fails({"train", "--config", "recipe.yaml", "--out", "b", "--seed", "5"}),
              HasSubstr("--force"));
}

TEST_F(Training, TheRateFinderSuggestsARateThatLearns) {
  PutDataset();
  Succeeds({"train", "--config", "recipe.yaml", "--find-rate"});
  EXPECT_THAT(NumberIn("cdscore-out/rates.json", "/suggested_learning_rate"),
              AllOf(testing::Gt(1e-4), testing::Lt(0.1)));
  EXPECT_FALSE(fs::exists("cdscore-out/model.safetensors"));
  const auto f1_at = [](double rate) {
    Put("short.yaml", Format("dataset: [data]\nbatch: 20\ncrop: 64\n"
                             "phases: [{{steps: 200, learning_rate: {:.7f}, self_label: false}}]",
                             rate));
    Succeeds({"train", "--config", "short.yaml", "--out", "short", "--force"});
    return NumberIn("short/training.json", "/history/0/validation/data/f1");
  };
  EXPECT_GT(f1_at(NumberIn("cdscore-out/rates.json", "/suggested_learning_rate")), 0.8);
}

TEST_F(Training, FineTuningLearnsALabsOwnLabelsWithinAnnotatedFields) {
  // This lab swaps two classes, and marks cells only in the left half of each image.
  for (int i = 0; i < 2; ++i) {
    const std::string name = std::to_string(i);
    Cells cells = PutSlide(name + ".tif", 600, i).cells;
    std::erase_if(cells, [](const Cell& cell) { return cell.centre.x >= 500; });
    WriteCellsCsv(name + ".csv", {cells});
  }
  PutRegions("left.geojson", {{"Field", Rectangle(0, 0, 500, 900)}});
  Put("lab.csv",
      "image,cells,regions,split\n0.tif,0.csv,left.geojson,train\n1.tif,1.csv,left.geojson,val\n");
  Put("recipe.yaml",
      "dataset: [{path: lab.csv, classes: {tumor: other, other: tumor}}]\nbatch: 16\ncrop: 64\n"
      "phases: [{steps: 200, learning_rate: 0.001, quantized: true}]");
  EXPECT_THAT(Succeeds({"train", "--config", "recipe.yaml", "--from", "ihc"}),
              AllOf(HasSubstr("before"), HasSubstr("after")));
  EXPECT_LT(NumberIn("cdscore-out/training.json", "/history/0/validation/lab/class_agreement"),
            0.5);
  EXPECT_GT(NumberIn("cdscore-out/training.json", "/history/1/validation/lab/class_agreement"),
            0.9);
  EXPECT_GT(NumberIn("cdscore-out/training.json", "/history/1/validation/lab/f1"), 0.9);
  EXPECT_EQ(At(ReadRecord("cdscore-out/training.json"), "/better_than_start"), true);
}

TEST_F(Training, FineTuningOnPositivesAloneKeepsTheOtherClassesAndSaysIfItDidNotHelp) {
  for (int i = 0; i < 2; ++i) {
    const std::string name = std::to_string(i);
    Cells cells = PutSlide(name + ".tif", 600, i).cells;
    ClassSet::OnlyImmune().DropOtherClasses(cells);
    WriteCellsCsv(name + ".csv", {cells});
  }
  Put("lab.csv", "image,cells,split\n0.tif,0.csv,train\n1.tif,1.csv,val\n");
  Put("recipe.yaml",
      "dataset: [lab.csv]\nbatch: 16\ncrop: 64\n"
      "phases: [{steps: 200, learning_rate: 0.0003, quantized: true}]");
  const Finished run = Cdscore({"train", "--config", "recipe.yaml", "--from", "ihc"});
  EXPECT_THAT(run.err, HasSubstr("lab leaves the tumor and other cells unmarked"));
  // The built-in model finds these T cells already.
  EXPECT_THAT(run.out, HasSubstr("no better than its start"));
  EXPECT_GT(NumberIn("cdscore-out/training.json", "/history/0/validation/lab/f1"), 0.9);

  PutSlide("another.tif", 900, 5);
  Succeeds({"detect", "another.tif", "--out", "before"});
  Succeeds({"detect", "another.tif", "--out", "after", "--model", "cdscore-out/model.safetensors"});
  for (const char* count : {"/counts/immune", "/counts/tumor", "/counts/other"}) {
    const double before = NumberIn("before/another/summary.json", count);
    EXPECT_NEAR(NumberIn("after/another/summary.json", count), before, 0.1 * before) << count;
  }
}

}  // namespace
}  // namespace cdscore
