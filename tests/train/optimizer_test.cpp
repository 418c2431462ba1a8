#include "cdscore/train/optimizer.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(Optimizer, SgdAndRadamEqualPyTorchs) {
  // From torch.optim 2.10, at a rate of 0.01 and a weight decay of 0.1.
  for (const auto& [name, expected] : {std::pair("sgd", std::vector{-0.5703603F, -0.5209484F}),
                                       {"radam", {0.9318782F, -1.6348231F}}}) {
    TensorMap state = {{"w", ToTensor(Weights{{1, 2}, {1, -2}})}};
    for (int step = 0; step < 20; ++step) {
      Optimize(state, "w", state.at("w").pow(3).add(step / 10.0).mul(2), /*parts=*/2,
               ToTensor(Weights{{1}, {static_cast<float>(step + 1)}}), 0.01,
               {.weight_decay = 0.1, .optimizer = name});
    }
    EXPECT_THAT(ToWeights(state.at("w")).values,
                testing::Pointwise(testing::FloatNear(1e-5), expected))
        << name;
  }
}

}  // namespace

}  // namespace cdscore
