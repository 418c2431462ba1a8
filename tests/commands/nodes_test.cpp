#include <algorithm>
#include <iostream>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/read.h"
#include "cdscore/core/random.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/image/mask.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

class Nodes : public InFolder {
 protected:
  // Pink tissue at 20 um/px. Nodes are smooth and round. A slide without any has a distractor of
  // the same purple, but lobed, so that mostly its shape tells it apart.
  static Regions PutOverview(const std::string& name, int nodes, Random& random) {
    cv::Mat rgb(400, 512, CV_8UC3, cv::Scalar::all(243));
    cv::ellipse(rgb, {256, 200}, {245, 190}, 0, 0, 360, cv::Scalar(228, 150, 195), cv::FILLED);
    // Nuclei, so that every slide shows both stains to the normalisation.
    const cv::Scalar purple(115, 65, 150);
    for (int i = 0; i < 1200; ++i)
      cv::circle(rgb, {90 + random.Below(330), 70 + random.Below(260)}, 1, purple, cv::FILLED);
    std::vector<Point> places = {{150, 125}, {360, 125}, {150, 275}, {360, 275}};
    random.Shuffle(places);
    Regions outlines;
    for (int i = 0; i < std::max(nodes, 1); ++i) {
      const double radius = random.Uniform(22, 42);
      const double lobes = i < nodes ? 0.04 : random.Uniform(0.3, 0.45);
      const double phase = random.Uniform(0, 7);
      Shape shape(1);
      for (int step = 0; step < 90; ++step) {
        const double angle = step * std::numbers::pi / 45;
        shape[0].outline.push_back(places[i] +
                                   Point{std::cos(angle), 0.85 * std::sin(angle)} *
                                       (radius * (1 + lobes * std::sin(3 * angle + phase))));
      }
      rgb.setTo(purple, Mask::Of(shape, Raster::Over({{0, 0}, {512, 400}}, 1)).pixels);
      if (i < nodes) outlines.push_back({"Lymph node", shape});
    }
    cv::Mat noise(rgb.size(), CV_8UC3);
    cv::RNG(random.Next()).fill(noise, cv::RNG::UNIFORM, 0, 3);
    PutPng(name + ".png", rgb - noise);
    return outlines;
  }

  static void PutDataset() {
    Random random{0};
    std::string manifest = "image,mpp,patient,split,regions\n";
    for (int i = 0; i < 60; ++i) {
      const std::string name = "s" + std::to_string(i);
      const Regions outlines = PutOverview(name, i % 2 * (1 + i / 2 % 4), random);
      manifest.append(name)
          .append(".png,20,")
          .append(std::to_string(i / 2))
          .append(i < 32   ? ",train,"
                  : i < 40 ? ",val,"
                           : ",test,");
      manifest.append(outlines.empty() ? "" : PutRegions(name + ".geojson", outlines)).append("\n");
    }
    Put("set.csv", manifest);
  }
};

TEST_F(Nodes, TheScoredVerdictHasFewerFalsePositivesThanTheConventional) {
  PutDataset();
  Put("recipe.yaml",
      "nodes: true\ncomposed: 0\ncrop: 128\nbatch: 8\nphases: [{steps: 300, learning_rate: "
      "0.005}]\n"
      "grid: {depths: [3], trees: [50], learning_rates: [0.1], gammas: [0], min_child_weights: "
      "[1]}");
  Succeeds({"train", "--config", "recipe.yaml", "--dataset", "set.csv", "--out", "m"});
  Succeeds({"evaluate", "--dataset", "set.csv", "--model", "m/model.safetensors", "--out", "e"});
  const auto metric = [](const char* pointer) { return NumberIn("e/metrics.json", pointer); };
  std::cout << "false positives of 10: conventional " << metric("/conventional/fp") << ", scored "
            << metric("/scored/fp") << ", sensitivity " << metric("/scored/sensitivity")
            << ", Dice " << metric("/dice/per_node") << "\n";
  EXPECT_LT(metric("/scored/fp"), metric("/conventional/fp") / 2);
  EXPECT_GE(metric("/scored/sensitivity"), 0.9);
  EXPECT_GT(metric("/dice/per_node"), 0.85);
  EXPECT_THAT(ReadText("e/report.html"),
              AllOf(HasSubstr("ROC"), HasSubstr("Calibration"), HasSubstr("importance")));

  // What is stored is judged alike, and has the outline's measures.
  Succeeds({"nodes", "set.csv", "--model", "m/model.safetensors", "--out", "found"});
  Succeeds({"evaluate", "--dataset", "set.csv", "--pred", "found", "--out", "stored"});
  EXPECT_NEAR(NumberIn("stored/metrics.json", "/dice/per_node"), metric("/dice/per_node"), 1e-3);
  const Regions outlines = ReadRegions("s41.geojson");
  const Point centre = {NumberIn("found/s41/summary.json", "/nodes/0/x"),
                        NumberIn("found/s41/summary.json", "/nodes/0/y")};
  const Shape truth = std::ranges::min(outlines, {}, [&](const Region& node) {
                        return SquaredDistance(Bounds(node.shape).Centre(), centre);
                      }).shape;
  EXPECT_NEAR(NumberIn("found/s41/summary.json", "/nodes/0/area_mm2") / Mpp{20}.ToMm2(Area(truth)),
              1, 0.15);
  EXPECT_NEAR(
      NumberIn("found/s41/summary.json", "/nodes/0/major_axis_mm") / (Bounds(truth).Width() * 0.02),
      1, 0.15);
}

TEST_F(Nodes, OtherSlidesAreNamedAsSuchAndShardsResume) {
  Random random{1};
  PutOverview("he", 1, random);
  PutSlide("ihc.tif", 1500);
  PutPng("blank.png", cv::Mat(300, 400, CV_8UC3, cv::Scalar::all(242)));
  Put("broken.svs", "no slide");
  Put("m.csv",
      "slide,patient,mpp,site\nhe.png,1,20,a\nihc.tif,1,,b\nblank.png,2,20,c\nbroken.svs,3,,d\n");
  EXPECT_THAT(Fails({"nodes", "m.csv"}, 2), HasSubstr("train"));
  EXPECT_THAT(Fails({"nodes", "m.csv", "--model", "he"}), HasSubstr("cdscore detect"));
  EXPECT_THAT(Succeeds({"nodes", "m.csv", "--model", "nodes-starter", "--shard", "1/2"}),
              HasSubstr("2 slides are left"));
  const auto written = fs::last_write_time("cdscore-out/he/summary.json");
  EXPECT_EQ(Cdscore({"nodes", "m.csv", "--model", "nodes-starter", "--shard", "2/2"}).status, 1);
  const std::vector<CsvRow> rows = ReadCsv("cdscore-out/nodes.csv");
  ASSERT_EQ(rows.size(), 4);
  EXPECT_NE(rows[0].at("score"), "");
  EXPECT_EQ(rows[1].at("verdict") + rows[1].at("score") + rows[1].at("site"), "ihcb");
  EXPECT_EQ(rows[2].at("verdict"), "blank");
  EXPECT_EQ(rows[3].at("verdict"), "failed");
  fs::copy_file("ihc.tif", "broken.svs", fs::copy_options::overwrite_existing);
  Succeeds({"nodes", "m.csv", "--model", "nodes-starter"});
  EXPECT_EQ(fs::last_write_time("cdscore-out/he/summary.json"), written);
  Succeeds({"nodes", "--config", "cdscore-out/he/summary.json", "--out", "again"});
  EXPECT_EQ(ReadCsv("again/nodes.csv")[0].at("score"), rows[0].at("score"));
}

TEST_F(Nodes, OutlinesThatMayNotBeNodesAreRefused) {
  Random random{2};
  PutRegions("a.geojson", {{"Tumor", PutOverview("a", 1, random)[0].shape}});
  EXPECT_THAT(Fails({"train", "--nodes", "--dataset",
                     Put("m.csv", "image,mpp,regions\na.png,20,a.geojson\n")}),
              HasSubstr("--node-classes"));
  EXPECT_THAT(
      Fails({"train", "--nodes", "--dataset", Put("m.csv", "image,mpp,has_node\na.png,20,yes\n")}),
      HasSubstr("no outline"));
}

using RealNodes = WithRealData;

// The starter has learnt from this overview, so this shows only that the parts fit together.
TEST_F(RealNodes, TheirOutlinesServeDetectAsRegions) {
  const cv::Mat overview = DecodeJpeg(ReadBytes(RealData("data/overviews/images/anthracosis.jpg")));
  WriteTiff("a.tif", overview, {1}, TiffCompression::kJpeg);
  Succeeds({"nodes", "a.tif", "--model", "nodes-starter", "--mpp", "6.4", "--out", "nodes"});
  EXPECT_EQ(NumberIn("nodes/a/summary.json", "/node_count"), 4);
  for (const char* regions : {"nodes", "nodes/a", "nodes/a/nodes.geojson"}) {
    Succeeds({"detect", "a.tif", "--regions", regions, "--only-regions", "--force"});
    EXPECT_NEAR(NumberIn("cdscore-out/a/scores.json", "/regions/Node 4/area_mm2") * 6.4 * 6.4 /
                    NumberIn("nodes/a/summary.json", "/nodes/3/area_mm2"),
                1, 0.2);
  }
}

}  // namespace

TEST_F(Nodes, TheCohortsStepsServeThem) {
  Random random{1};
  PutOverview("a", 1, random);
  PutOverview("b", 2, random);
  Put("m.csv", "slide,patient,mpp,fixed d/m/y,~site\na.png,1,20,1/2/26,x\nb.png,1,20,3/4/26,y\n");
  const Arguments method = {"m.csv", "--method", "nodes", "--model", "nodes-starter"};
  const auto step = [&](Arguments call) {
    call.insert(call.begin(), "cohort");
    call.insert(call.end(), method.begin(), method.end());
    return Succeeds(call);
  };
  EXPECT_THAT(step({"submit", "--dry-run"}), HasSubstr("2 slides to do"));
  EXPECT_TRUE(fs::exists("cdscore-out/slurm/1/array.sbatch"));
  EXPECT_THAT(step({"run"}), HasSubstr("2 done"));
  Succeeds({"cohort", "merge", "m.csv"});
  Succeeds({"nodes", "m.csv", "--model", "nodes-starter", "--out", "direct"});
  EXPECT_EQ(ReadText("cdscore-out/nodes.csv"), ReadText("direct/nodes.csv"));
  const CsvRow row = ReadCsv("direct/nodes.csv").at(1);
  EXPECT_EQ(row.at("fixed d/m/y") + row.at("~site"), "3/4/26y");
}

}  // namespace cdscore
