#include "cdscore/nn/network.h"

#include "cdscore/core/error.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

class Builder {
 public:
  // Each of these returns the new layer's index.
  int Add(Layer layer) {
    layer.in_channels = layer.input == Layer::kImage ? 3 : network_[layer.input].out_channels;
    network_.push_back(std::move(layer));
    return static_cast<int>(network_.size()) - 1;
  }
  int Halve(const std::string& name, int input, int channels) {
    return Add({.name = name, .input = input, .out_channels = channels, .stride = 2});
  }
  int ResidualBlock(const std::string& name, int input) {
    const int channels = network_[input].out_channels;
    const int inner = Add({.name = name + ".inner", .input = input, .out_channels = channels});
    return Add(
        {.name = name + ".outer", .input = inner, .out_channels = channels, .residual = input});
  }
  Network Finish() { return std::move(network_); }

 private:
  Network network_;
};

Network Compact() {
  constexpr int kPyramidChannels = 32;
  Builder builder;
  int top = builder.Halve("stem", Layer::kImage, 16);
  std::vector<int> stages;
  // A stage at stride 32 would see past the margin of a tile, and call more tumor along its border.
  for (const int channels : {32, 64, 128}) {
    const std::string name = "stage" + std::to_string(stages.size());
    top = builder.ResidualBlock(name, builder.Halve(name + ".down", top, channels));
    stages.push_back(top);
  }
  top = Layer::kNone;
  for (size_t stage = stages.size(); stage-- > 0;) {
    top = builder.Add({.name = "pyramid" + std::to_string(stage),
                       .input = stages[stage],
                       .out_channels = kPyramidChannels,
                       .kernel = 1,
                       .residual = top,
                       .upsample_residual = true,
                       .backbone = false});
  }
  for (const char* name : {"head0", "head1"}) {
    top = builder.Add(
        {.name = name, .input = top, .out_channels = kPyramidChannels, .backbone = false});
  }
  builder.Add({.name = "output",
               .input = top,
               .out_channels = kHeadChannels,
               .kernel = 1,
               .relu = false,
               .backbone = false});
  return builder.Finish();
}

}  // namespace

Network BuildNetwork(const std::string& architecture) {
  if (architecture == "compact") return Compact();
  throw Error("the architecture " + Quoted(architecture) + " is not known");
}

}  // namespace cdscore
