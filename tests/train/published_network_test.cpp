#include "cdscore/annotation/write.h"
#include "cdscore/core/error.h"
#include "cdscore/detect/suppression.h"
#include "cdscore/io/files.h"
#include "cdscore/nn/anchors.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/train/learner.h"
#include "cdscore/train/starting_weights.h"
#include "support/slides.h"

namespace cdscore {
namespace {

using PublishedNetwork = InFolder;

TEST_F(PublishedNetwork, ItsBackboneEqualsTimms) {
  fs::path file;
  if (const std::string error =
          ErrorOf([&] { file = FetchFromHuggingFace("timm/resnet18.a1_in1k"); });
      !error.empty()) {
    Skip(error);
    return;
  }
  Model model{.architecture = "retinanet-resnet18"};
  const Architecture& architecture = ArchitectureNamed(model.architecture);
  NamedWeights weights = RandomWeights(architecture, 0);
  LoadBackbone(architecture, ReadBytes(file), file, weights);
  model.weights = Learner(model.Design(), weights, "cpu").FoldedWeights();
  const std::vector<uint8_t> inverted = InvertedPattern();
  const Weights features = ActivationOf(model, "layer4.1.conv2", {inverted.data(), 96, 64});

  // From forward_features() of timm 1.0.27 on the same image.
  ASSERT_THAT(features.shape, ElementsAre(512, 2, 3));
  std::vector<double> sums(6);
  for (size_t i = 0; i < features.values.size(); ++i) sums[i % 6] += features.values[i];
  EXPECT_THAT(sums, testing::Pointwise(testing::DoubleNear(2e-3),
                                       std::vector{162.80933, 128.89740, 42.61670, 153.37256,
                                                   132.83873, 87.54720}));
  EXPECT_NEAR(features.values[822], 10.00886, 2e-4);
}

TEST_F(PublishedNetwork, BoxCodesInvertAndOverlapIsOfTheWeakerBox) {
  const Box box = Box::Around({47, 31}, 22, 35);
  for (int shape = 0; shape < kAnchorShapes; ++shape) {
    const Box anchor = AnchorBox(8, 3, 5, shape);
    EXPECT_NEAR(Decode(Encode(box, anchor), anchor).SharedArea(box), box.Area(), 1e-3);
  }
  const Cell strong{{0, 0}, 40, 40, 0.9F};
  EXPECT_EQ(SuppressWeaker({strong, {{20.5, 0}, 10, 10, 0.5F}}, {60, kRetinaNetOverlap}).size(), 1);
  EXPECT_EQ(SuppressWeaker({strong, {{21.5, 0}, 10, 10, 0.5F}}, {60, kRetinaNetOverlap}).size(), 2);
}

TEST_F(PublishedNetwork, LearnsAndRunsInThePapersTilingAndOurs) {
  WriteCellsCsv("a.csv", {PutSlide("a.tif", 240, 0, {0.23}).cells});
  Put("recipe.yaml", "architecture: retinanet-resnet18\ndataset: [" +
                         Put("set.csv", "image,cells\na.tif,a.csv\n") +
                         "]\ncrop: 64\nbatch: 32\nphases: [{steps: 160, learning_rate: 0.001}]");
  Succeeds({"train", "--config", "recipe.yaml", "--out", "model"});
  const Arguments call = {"evaluate", "--dataset", "set.csv", "--model", "model/model.safetensors",
                          "--force"};
  std::vector<double> f1;
  for (const Arguments& tiling : {Arguments{}, {"--tile-px", "128", "--tile-margin-px", "64"}}) {
    Arguments tiled = call;
    tiled.insert(tiled.end(), tiling.begin(), tiling.end());
    EXPECT_THAT(Succeeds(tiled), HasSubstr("float32"));
    f1.push_back(NumberIn("cdscore-out/metrics.json", "/detection/f1"));
  }
  EXPECT_GT(f1[0], 0.3) << "random weights find nothing, and 160 steps are only a start";
  EXPECT_NEAR(f1[1], f1[0], 0.04);
}

}  // namespace
}  // namespace cdscore
