#include <numeric>
#include <opencv2/imgproc.hpp>

#include "cdscore/io/files.h"
#include "cdscore/io/json.h"
#include "cdscore/nn/encoders.h"
#include "cdscore/nn/runtime.h"
#include "cdscore/train/starting_weights.h"
#include "support/slides.h"

namespace cdscore {
namespace {

class Unet : public InFolder {
 protected:
  // Simulated T cells stand in for lymphocytes. Masks mark them as 2, and the other cells as 1.
  static void PutPairs() {
    for (int i = 0; i < 2; ++i) {
      const SimulatedSlide slide = PutSlide(std::to_string(i) + ".tif", 300, i);
      cv::Mat mask = cv::Mat::zeros(slide.rgb.size(), CV_8U);
      for (const Cell& cell : slide.cells)
        cv::circle(mask, cv::Point2d(cell.centre.x - 0.5, cell.centre.y - 0.5), 7,
                   cell.type == CellClass::kImmune ? 2 : 1, cv::FILLED);
      PutPng(std::to_string(i) + "-mask.png", mask);
    }
    Put("pairs.csv", "image,mask,split\n0.tif,0-mask.png,train\n1.tif,1-mask.png,val\n");
  }

  static NamedWeights PatternedMixWeights() {
    NamedWeights weights;
    for (const auto& [name, shape] : MixTransformerTensors()) {
      const int64_t count = std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
      const double scale =
          shape.size() > 1
              ? std::sqrt(3.0 * static_cast<double>(shape[0]) / static_cast<double>(count))
              : 0.3;
      const double shift = shape.size() == 1 && name.ends_with("weight") ? 1 : 0;
      std::vector<float>& values = (weights[name] = {shape, std::vector<float>(count)}).values;
      uint64_t i = uint64_t{1000} * std::accumulate(name.begin(), name.end(), 0);
      for (float* value = values.data(); value != values.data() + count; ++value, ++i)
        *value = static_cast<float>(
            (static_cast<double>((i * i * 2654435761 >> 13) % 2001) / 1000 - 1) * scale + shift);
    }
    return weights;
  }
};

TEST_F(Unet, LearnsFromMasksAndItsStoredMaskScoresTheSame) {
  PutPairs();
  Put("recipe.yaml",
      "architecture: unet-compact\nstain: ihc\ncrop: 64\nbatch: 16\nphases: [{steps: 200, "
      "learning_rate: 0.005}]");
  EXPECT_THAT(Fails({"train", "--config", "recipe.yaml", "--dataset", "pairs.csv"}),
              HasSubstr("--mask-value"));
  Put("recipe.yaml", ReadText("recipe.yaml") + "\ndataset: {path: pairs.csv, mask_value: 2}");
  Succeeds({"train", "--config", "recipe.yaml", "--out", "m"});
  const std::string model = "m/model.safetensors";
  Succeeds({"evaluate", "--dataset", "pairs.csv", "--split", "val", "--mask-value", "2", "--model",
            model, "--out", "a"});
  EXPECT_GT(NumberIn("a/metrics.json", "/dice/object"), 0.75);
  Succeeds({"stain", "1.tif", "--model", model});
  Succeeds({"evaluate", "--truth", "1-mask.png", "--pred", "cdscore-out/1", "--mask-value", "2",
            "--out", "b"});
  EXPECT_EQ(NumberIn("b/metrics.json", "/dice/object"), NumberIn("a/metrics.json", "/dice/object"));
  EXPECT_THAT(Fails({"detect", "1.tif", "--model", model}), HasSubstr("stain --method unet"));
  PutPng("1-mask.png", cv::Mat::zeros(50, 60, CV_8U));
  EXPECT_THAT(Fails({"evaluate", "--truth", "1-mask.png", "--pred", "cdscore-out/1", "--out", "c"}),
              HasSubstr("60 x 50"));
}

TEST_F(Unet, TheMixTransformerEqualsThatOfTransformers) {
  Model model{.architecture = "unet-mit-b1",
              .weights = RandomWeights(ArchitectureNamed("unet-mit-b1"), 0)};
  model.weights.merge(PatternedMixWeights());
  const std::vector<uint8_t> inverted = InvertedPattern();
  const Weights features = ActivationOf(model, "3", {inverted.data(), 96, 64});

  // From SegformerModel of transformers 5.9.0, with the same weights and image.
  ASSERT_THAT(features.shape, ElementsAre(512, 2, 3));
  std::vector<double> sums(6);
  for (size_t i = 0; i < features.values.size(); ++i) sums[i % 6] += std::abs(features.values[i]);
  EXPECT_THAT(sums, testing::Pointwise(
                        testing::DoubleNear(5e-3),
                        std::vector{409.5315, 406.7324, 406.9032, 410.2734, 403.0249, 404.7380}));
  EXPECT_NEAR(features.values[0], -0.640494, 2e-4);
  EXPECT_NEAR(features.values[822], 1.016218, 2e-4);
  EXPECT_NEAR(features.values[3071], 0.960910, 2e-4);
}

TEST_F(Unet, ThePapersRecipeTrainsOnlyTheDecoder) {
  PutPairs();
  const NamedWeights encoder = PatternedMixWeights();
  Put("mit.safetensors", Safetensors{.tensors = encoder}.Serialize());
  Put("recipe.yaml",
      "architecture: unet-mit-b1\noptimizer: radam\ncrop: 64\nbatch: 8\nepoch_steps: 20\n"
      "dataset: {path: pairs.csv, mask_value: 2, validates: false}\nphases: [{steps: 40, "
      "learning_rate: 0.01}]");
  EXPECT_THAT(Fails({"train", "--config", "recipe.yaml"}, 2), HasSubstr("--backbone"));
  Succeeds(
      {"train", "--config", "recipe.yaml", "--backbone-file", "mit.safetensors", "--out", "m"});
  EXPECT_LT(NumberIn("m/training.json", "/history/1/loss"),
            NumberIn("m/training.json", "/history/0/loss"));
  const Model model = Model::Parse(ReadBytes("m/model.safetensors"));
  for (const auto& [name, weights] : encoder)
    EXPECT_TRUE(model.weights.at(name).values == weights.values) << name;
  Succeeds({"stain", "1.tif", "--model", "m/model.safetensors", "--stain", "he"});
}

TEST_F(Unet, AResNetEncoderLearns) {
  PutPairs();
  Put("recipe.yaml",
      "architecture: unet-resnet18\nstain: ihc\ncrop: 64\nbatch: 8\n"
      "dataset: {path: pairs.csv, mask_value: 2}\nphases: [{steps: 100, learning_rate: 0.002}]");
  Succeeds({"train", "--config", "recipe.yaml", "--out", "m"});
  Succeeds({"evaluate", "--dataset", "pairs.csv", "--split", "val", "--mask-value", "2", "--model",
            "m/model.safetensors"});
  EXPECT_GT(NumberIn("cdscore-out/metrics.json", "/dice/object"), 0.6);
}

TEST_F(Unet, PatienceEndsThePhase) {
  PutPairs();
  // At this rate nothing is learnt, so some epoch is no better than the last.
  Put("recipe.yaml",
      "architecture: unet-compact\ncrop: 64\nbatch: 2\nepoch_steps: 1\npatience: 1\n"
      "dataset: {path: pairs.csv, mask_value: 2}\nphases: [{steps: 30, learning_rate: 1e-9}]");
  Succeeds({"train", "--config", "recipe.yaml"});
  EXPECT_LT(ReadRecord("cdscore-out/training.json").at("history").size(), 30);
}

}  // namespace

}  // namespace cdscore
