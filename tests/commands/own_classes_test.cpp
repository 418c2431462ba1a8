#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "support/slides.h"
#include "support/support.h"

namespace cdscore {
namespace {

// A lab that calls the simulated T cells "T cell", and the other cells "stromal".
class OwnClasses : public InFolder {
 protected:
  static void PutLabelledSlide(const std::string& name, int seed) {
    const SimulatedSlide slide = PutSlide(name + ".tif", 700, seed);
    WriteCellsCsv(name + ".csv", {slide.cells});
    const std::string labels = ReplaceAll(ReadText(name + ".csv"), "immune", "T cell");
    Put(name + ".csv", ReplaceAll(labels, "other", "Stromal"));
    PutRegions(name + ".geojson", {{"Tumor", slide.tumor}});
  }
};

TEST_F(OwnClasses, RunThroughTrainDetectScoreEvaluateAndCohort) {
  for (int i = 0; i < 3; ++i) PutLabelledSlide(Format("s{}", i), i);
  Put("set.csv", "image,cells,split\ns0.tif,s0.csv,train\ns1.tif,s1.csv,val\ns2.tif,s2.csv,test\n");
  Put("recipe.yaml",
      "dataset: set.csv\nfrom: ihc\nbatch: 16\ncrop: 64\nphases: [{steps: 250, learning_rate: "
      "0.002, quantized: true}]");
  EXPECT_THAT(Fails({"train", "--config", "recipe.yaml", "--classes", "t cell,stromal"}),
              HasSubstr("add it to --classes"));
  Succeeds({"train", "--config", "recipe.yaml", "--classes", "T cell", "tumor", "stromal", "--out",
            "m"});
  const std::string model = "m/model.safetensors";

  Succeeds({"evaluate", "--dataset", "set.csv", "--model", model, "--out", "e"});
  for (const char* name : {"t_cell", "tumor", "stromal"})
    EXPECT_GT(NumberIn("e/metrics.json", Format("/classes/{}/f1", name)), 0.8) << name;

  Succeeds({"detect", "s2.tif", "--model", model});
  const double found = NumberIn("cdscore-out/s2/summary.json", "/counts/t_cell");
  EXPECT_TRUE(At(ReadRecord("cdscore-out/s2/summary.json"), "/counts/immune").is_null());
  Succeeds({"evaluate", "--truth", "s2.csv", "--pred", "cdscore-out/s2", "--out", "stored"});
  EXPECT_GT(NumberIn("stored/metrics.json", "/classes/t_cell/f1"), 0.8);
  Succeeds({"score", "cdscore-out/s2", "--regions", "s2.geojson", "--margin-um", "50"});
  const CsvRow tissue = ReadCsv("cdscore-out/s2/regions.csv").at(0);
  EXPECT_EQ(std::stod(tissue.at("t_cell")), found);
  EXPECT_EQ(tissue.at("immune"), "");
  EXPECT_THAT(ReadText("cdscore-out/s2/curve.csv"), HasSubstr("t_cell_per_mm2"));

  Put("m.csv", "slide,patient,marker,regions\ns1.tif,a,CD3,s1.geojson\ns2.tif,b,CD3,s2.geojson\n");
  Succeeds({"cohort", "run", "m.csv", "--model", model, "--margin-um", "50", "--out", "study"});
  Succeeds({"cohort", "merge", "m.csv", "--out", "study", "--min-area-mm2", "0.01"});
  const CsvRow patient = ReadCsv("study/patients.csv").at(1);
  EXPECT_EQ(patient.at("CD3_tissue_t_cell"), tissue.at("t_cell"));
  EXPECT_EQ(patient.at("CD3_tissue_stromal"), tissue.at("stromal"));
}

}  // namespace
}  // namespace cdscore
