#include <parquet/stream_reader.h>

#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/dataset/simulator.h"
#include "cdscore/image/mask.h"
#include "support/cohorts.h"
#include "support/support.h"

namespace cdscore {
namespace {

using AnyMarker = Cohorts;

double Scored(const std::string& pointer, const fs::path& folder = "cdscore-out/s0") {
  return NumberIn(folder / "scores.json", "/regions/" + pointer);
}

TEST_F(AnyMarker, EachCellHasItsStainAndAThresholdReplacesTheCallWithoutTheSlide) {
  PutCohort(1);
  Succeeds({"detect", "s0.tif", "--marker", "CD3"});
  EXPECT_THAT(ReadText("cdscore-out/s0/cells.csv"),
              testing::StartsWith(
                  "x,y,width,height,class,score,in_epithelium,positive,od_nucleus,od_rim\n"));
  const std::vector<CsvRow> cells = ReadCsv("cdscore-out/s0/cells.csv");
  std::array<double, 3> above{};
  for (const CsvRow& cell : cells) {
    ASSERT_EQ(cell.at("positive") == "1", cell.at("class") == "immune");
    for (int step = 0; step < 3; ++step)
      above.at(step) += std::stod(cell.at("od_rim")) >= std::array{0.1, 0.15, 0.3}.at(step) ? 1 : 0;
  }
  const auto all = static_cast<double>(cells.size());
  EXPECT_NEAR(NumberIn("cdscore-out/s0/summary.json", "/positive_percent/all"),
              100 * NumberIn("cdscore-out/s0/summary.json", "/counts/immune") / all, 1e-6);
  EXPECT_THAT(ReadText("cdscore-out/s0/cells.geojson.gz"), HasSubstr("od_rim"));

  const Arguments rule = {"--regions",     "s0.geojson", "--positive-od", "0.1",
                          "--positive-od", "0.15",       "--positive-od", "0.3"};
  const auto with_rule = [&](Arguments call) {
    call.insert(call.end(), rule.begin(), rule.end());
    Succeeds(call);
  };
  with_rule({"detect", "s0.tif", "--marker", "CD3", "--out", "at-once"});
  fs::remove("s0.tif");
  with_rule({"score", "cdscore-out/s0"});
  EXPECT_GT(above[1], 0);
  EXPECT_EQ(Scored("tissue/immune"), above[0]);
  EXPECT_NEAR(Scored("tissue/h_score/all"), 100 * (above[0] + above[1] + above[2]) / all, 1e-6);
  for (const std::string file : {"/s0/positivity.csv", "/s0/cells.csv"})
    EXPECT_EQ(ReadText("at-once" + file), ReadText("cdscore-out" + file));
  EXPECT_THAT(ReadText("cdscore-out/s0/report.html"),
              AllOf(HasSubstr("Optical density in the rim"), HasSubstr("middle of each square"),
                    HasSubstr("validated on the counts")));
}

TEST_F(AnyMarker, TheModelFollowsTheMarkerUnlessOneIsGiven) {
  PutSlide("a.tif", 300);
  const auto model_for = [](const Arguments& options) {
    Arguments call = {"detect", "a.tif", "--force"};
    call.insert(call.end(), options.begin(), options.end());
    Succeeds(call);
    return TextAt(ReadRecord("cdscore-out/a/summary.json"), "/model/name");
  };
  EXPECT_EQ(model_for({"--marker", "CD8"}), "ihc");
  EXPECT_EQ(model_for({"--marker", "FoxP3"}), "ihc-markers");
  EXPECT_EQ(model_for({"--marker", "FoxP3", "--model", "ihc"}), "ihc");
}

TEST_F(AnyMarker, AnUnknownOneIsRefusedAndAnUnvalidatedOneSaysSo) {
  PutSlide("a.tif", 500);
  EXPECT_THAT(Fails({"detect", "a.tif", "--marker", "CD21"}), HasSubstr("--define-marker"));
  Succeeds({"detect", "a.tif", "--marker", "CD21", "--define-marker", "CD21=membrane,macrophage"});
  EXPECT_THAT(
      Fails({"detect", "a.tif", "--marker", "CD21", "--define-marker", "CD21=nuclear,other"}),
      HasSubstr("--force"));
  Succeeds({"score", "cdscore-out/a"});
  EXPECT_THAT(TextAt(ReadRecord("cdscore-out/a/scores.json"), "/methods"),
              HasSubstr("not validated this model on CD21"));
  Succeeds({"stain", "a.tif", "--out", "area"});
  const double area = NumberIn("area/a/summary.json", "/positive_area_mm2");
  EXPECT_NEAR(NumberIn("cdscore-out/a/summary.json", "/positive_area_mm2"), area, 0.05 * area);
}

TEST_F(AnyMarker, EvaluateReadsQuPathsPositiveAndNegative) {
  const auto table = [](const char* name, const std::vector<std::string>& classes) {
    std::string text = "x,y,class\n";
    for (int x = 0; const std::string& type : classes) text += Format("{},0,{}\n", x += 50, type);
    return Put(name, text);
  };
  Succeeds(
      {"evaluate", "--marker", "Ki-67", "--mpp", "1", "--truth",
       table("t.csv", {"Positive", "Positive", "Negative", "Tumor: Negative"}), "--pred",
       table("p.csv", {"Tumor: 2+", "Tumor: Negative", "Stroma: Negative", "Tumor: Negative"})});
  EXPECT_NEAR(NumberIn("cdscore-out/metrics.json", "/positive/f1"), 2.0 / 3, 1e-6);
  EXPECT_NEAR(NumberIn("cdscore-out/metrics.json", "/negative/f1"), 0.8, 1e-6);
  EXPECT_EQ(NumberIn("cdscore-out/metrics.json", "/positive_percent/bias"), -25);
}

TEST_F(AnyMarker, TheTumorHasItsPartsAtEveryWidthAndParquetPlacesEachCell) {
  PutCohort(1, 1500);
  Succeeds(
      {"detect", "s0.tif", "--regions", "s0.geojson", "--margin-um", "50", "--margin-um", "120"});
  for (const char* figure : {"/area_mm2", "/immune", "/tumor"}) {
    const auto of = [&](const std::string& region) { return Scored(region + figure); };
    EXPECT_NEAR(of("intraepithelial") + of("stromal"), of("tumor"), 1e-6);
    EXPECT_NEAR(of("inner_margin") + of("outer_margin"), of("margin"), 1e-6);
    EXPECT_NEAR(of("inner_margin_120um") + of("core_120um"), of("tumor"), 1e-6);
  }
  Succeeds({"score", "cdscore-out/s0", "--regions", "s0.geojson", "--margin-um", "120", "--out",
            "wide"});
  EXPECT_EQ(Scored("margin/immune", "wide"), Scored("margin_120um/immune"));
  EXPECT_NEAR(Scored("intraepithelial/area_mm2", "wide"), Scored("intraepithelial/area_mm2"), 1e-6);
  EXPECT_TRUE(At(ReadRecord("wide/scores.json"), "/phenotypes").empty());
  EXPECT_TRUE(ShapeIndex(ReadFields("s0.geojson"))
                  .Contains({NumberIn("wide/scores.json", "/hotspots/0/x"),
                             NumberIn("wide/scores.json", "/hotspots/0/y")}));

  Succeeds({"export", "cdscore-out/s0", "--to", "parquet", "--class", "immune", "--out", "x"});
  parquet::StreamReader reader(parquet::ParquetFileReader::OpenFile("x/s0-immune.parquet"));
  std::map<std::string, int> counts;
  while (!reader.eof()) {
    std::optional<float> distance;
    std::string region;
    reader.SkipColumns(reader.num_columns() - 2);
    reader >> distance >> region >> parquet::EndRow;
    ++counts[region];
    if (region == "inner_margin") {
      EXPECT_NEAR(distance.value_or(NAN), -25, 25);
    }
  }
  for (const std::string region : {"core", "inner_margin", "outer_margin"})
    EXPECT_EQ(counts[region], Scored(region + "/immune"));
}

TEST_F(AnyMarker, TheLongTableRepeatsThePatientsFiguresWithTheirOwnRegionsAndColumns) {
  PutCohort(2);
  PutRegions("s0.geojson", {ReadRegions("s0.geojson").at(0), {"Hotspot", Disc({800, 600}, 300)}});
  Put("m.csv",
      "slide,patient,marker,regions,age,batch\ns0.tif,a,CD3,s0.geojson,61,1\ns1.tif,a,CD8,s1."
      "geojson,,2\n");
  Succeeds(Call("run", "out", {"--role", "Hotspot=measure"}));
  Tables("out");
  const CsvRow patient = ReadCsv("out/patients.csv").at(0);
  EXPECT_EQ(patient.at("age") + " " + patient.at("batch"), "61 1 | 2");
  EXPECT_NE(patient.at("CD3_Hotspot_per_mm2"), "");
  const std::vector<CsvRow> rows = ReadCsv("out/measurements.csv");
  EXPECT_EQ(rows.size(), 2 * (9 + 8));
  for (const CsvRow& row : rows) {
    for (const char* figure : {"immune", "area_mm2", "per_mm2", "positive_percent"})
      EXPECT_EQ(row.at(figure),
                patient.at(Format("{}_{}_{}", row.at("marker"), row.at("region"), figure)));
  }
}

using Epithelium = InFolder;

TEST_F(Epithelium, ItLearnsFromAUsersOutlines) {
  // This user calls the simulated tumor stroma, so the built-in model has it all wrong.
  for (int i = 0; i < 2; ++i) {
    const SimulatedSlide slide = PutSlide(Format("{}.tif", i), 700, i);
    PutRegions(Format("{}.geojson", i), {{"Stroma", slide.tumor}, {"Epithelium", slide.tissue}});
  }
  Put("set.csv", "image,mask,split\n0.tif,0.geojson,train\n1.tif,1.geojson,val\n");
  const auto accuracy = [](const std::string& model) {
    Succeeds({"evaluate", "--dataset", "set.csv", "--split", "val", "--model", model, "--force"});
    return NumberIn("cdscore-out/metrics.json", "/pixels/accuracy");
  };
  EXPECT_LT(accuracy("epithelium"), 0.3);
  Put("recipe.yaml",
      "dataset: {path: set.csv, marker: CD3}\ncrop: 64\nbatch: 16\nphases: [{steps: 150, "
      "learning_rate: 0.001, quantized: true}]");
  Succeeds({"train", "--config", "recipe.yaml", "--from", "epithelium", "--out", "m"});
  EXPECT_GT(accuracy("m/model.safetensors"), 0.85);
  Succeeds({"detect", "1.tif", "--regions", "1.geojson", "--role", "Stroma=tumor", "--role",
            "Epithelium=host", "--epithelium-model", "m/model.safetensors"});
  EXPECT_GT(Scored("stromal/area_mm2", "cdscore-out/1"),
            0.7 * Scored("tumor/area_mm2", "cdscore-out/1"));
  EXPECT_THAT(Fails({"stain", "1.tif", "--model", "epithelium"}), HasSubstr("--epithelium-model"));
}

using RealEpithelium = WithRealData;

TEST_F(RealEpithelium, TilesLeaveNoSeams) {
  const fs::path slide = RealData("data/slides/colon-he.svs");
  Succeeds({"detect", slide, "--out", "a"});
  Succeeds({"detect", slide, "--out", "b", "--tile-px", "512", "--tile-shift-px", "160"});
  const Raster raster = Raster::Over({{0, 0}, {8192, 7168}}, 8);
  const auto map_of = [&](const fs::path& folder) {
    return Mask::Of(ReadFields(folder / "colon-he/epithelium.geojson"), raster).pixels;
  };
  EXPECT_LT(cv::countNonZero(map_of("a") != map_of("b")), 0.002 * raster.size.area());
}

}  // namespace
}  // namespace cdscore
