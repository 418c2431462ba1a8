#include "cdscore/nn/model.h"
#include "support/support.h"

namespace cdscore {
namespace {

Model Builtin() { return Model::Parse(BuiltinModels()[0].bytes); }

TEST(ModelFile, ABuiltinModelIsWrittenBackByteForByte) {
  for (const BuiltinModel& builtin : BuiltinModels())
    EXPECT_TRUE(Model::Parse(builtin.bytes).Serialize() == builtin.bytes) << builtin.name;
}

TEST(ModelFile, OneWithTheScaleCorrectionOfFormerReleasesOpens) {
  Safetensors file = Safetensors::Parse(BuiltinModels()[1].bytes);
  file.metadata["tumor_odds_exponent"] = "8.87";
  EXPECT_TRUE(Model::Parse(file.Serialize()).Serialize() == BuiltinModels()[1].bytes);
}

TEST(ModelFile, DamageIsRefused) {
  const auto error_after = [](const std::function<void(Safetensors&)>& damage) {
    Safetensors file = Safetensors::Parse(Builtin().Serialize());
    damage(file);
    return ErrorOf([&] { Model::Parse(file.Serialize()); });
  };
  EXPECT_THAT(error_after([](Safetensors& file) { file.tensors.erase("stem.bias"); }),
              HasSubstr("stem.bias"));
  EXPECT_THAT(error_after([](Safetensors& file) { file.tensors["stem.weight"].values[0] = NAN; }),
              HasSubstr("stem.weight"));
  EXPECT_THAT(
      error_after([](Safetensors& file) { file.tensors["stem.weight"].shape[0] = 1LL << 60; }),
      HasSubstr("does not fit"));
  EXPECT_THAT(error_after([](Safetensors& file) { file.metadata["format_version"] = "3"; }),
              HasSubstr("later cdscore"));
  EXPECT_THAT(error_after([](Safetensors& file) { file.metadata["mpp"] = "0"; }), HasSubstr("mpp"));
  for (const size_t size : {0, 7, 100, 100'000})
    EXPECT_NE(ErrorOf([&] { Model::Parse(BuiltinModels()[0].bytes.substr(0, size)); }), "");
}

}  // namespace
}  // namespace cdscore
