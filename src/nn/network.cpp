#include "cdscore/nn/network.h"

#include <set>

#include "cdscore/core/cell.h"
#include "cdscore/core/error.h"
#include "cdscore/core/text.h"
#include "cdscore/nn/anchors.h"

namespace cdscore {
namespace {

// Returns the new layer's index. A layer that names no channels keeps those of its input.
int Add(Network& network, Layer layer) {
  layer.in_channels = layer.input == Layer::kImage ? 3 : network[layer.input].out_channels;
  if (layer.out_channels == 0) layer.out_channels = layer.in_channels;
  network.push_back(std::move(layer));
  return static_cast<int>(network.size()) - 1;
}

Network Compact() {
  constexpr int kPyramidChannels = 32;
  Network network;
  int top = Add(network, {.name = "stem", .out_channels = 16, .stride = 2});
  std::vector<int> stages;
  // A stage at stride 32 would see past the margin of a tile, and call more tumor along its border.
  for (const int channels : {32, 64, 128}) {
    const std::string name = "stage" + std::to_string(stages.size());
    const int down =
        Add(network, {.name = name + ".down", .input = top, .out_channels = channels, .stride = 2});
    top = Add(network, {.name = name + ".inner", .input = down});
    stages.push_back(top = Add(network, {.name = name + ".outer", .input = top, .residual = down}));
  }
  top = Layer::kNone;
  for (size_t stage = stages.size(); stage-- > 0;) {
    top = Add(network, {.name = "pyramid" + std::to_string(stage),
                        .input = stages[stage],
                        .out_channels = kPyramidChannels,
                        .kernel = 1,
                        .residual = top,
                        .upsample_residual = true,
                        .part = Part::kPyramid});
  }
  for (const char* name : {"head0", "head1"})
    top = Add(network, {.name = name, .input = top, .part = Part::kHead});
  Add(network, {.name = "output",
                .input = top,
                .out_channels = kHeadChannels,
                .kernel = 1,
                .relu = false,
                .normalised = false,
                .part = Part::kHead,
                .prior = {-2.5F}});
  return network;
}

// Under timm's names. Returns the last layer of each of the four stages.
std::vector<int> AddResNet18(Network& network) {
  int top = Add(network, {.name = "conv1", .out_channels = 64, .kernel = 7, .stride = 2});
  top = Add(network, {.name = "maxpool", .input = top, .stride = 2, .pools = true});
  std::vector<int> stages;
  for (int stage = 1; stage <= 4; ++stage) {
    for (int block = 0; block < 2; ++block) {
      const std::string name = "layer" + std::to_string(stage) + "." + std::to_string(block);
      const int channels = 32 << stage;
      const int stride = stage > 1 && block == 0 ? 2 : 1;
      const int shortcut = stride == 1 ? top
                                       : Add(network, {.name = name + ".downsample.0",
                                                       .input = top,
                                                       .out_channels = channels,
                                                       .kernel = 1,
                                                       .stride = 2,
                                                       .relu = false});
      top =
          Add(network,
              {.name = name + ".conv1", .input = top, .out_channels = channels, .stride = stride});
      top = Add(network, {.name = name + ".conv2", .input = top, .residual = shortcut});
    }
    stages.push_back(top);
  }
  return stages;
}

Network Published() {
  constexpr int kChannels = 128;
  Network network;
  const std::vector<int> stages = AddResNet18(network);
  const auto plain = [&](Part part, Layer layer) {
    layer.relu = part == Part::kHead && layer.prior.empty();
    layer.normalised = false;
    layer.part = part;
    return Add(network, std::move(layer));
  };
  std::vector<int> levels = {
      plain(Part::kPyramid,
            {.name = "coarsest", .input = stages[3], .out_channels = kChannels, .stride = 2})};
  int top = Layer::kNone;
  for (int stage = 3; stage >= 1; --stage) {
    const std::string number = std::to_string(stage);
    top = plain(Part::kPyramid, {.name = "lateral" + number,
                                 .input = stages[stage],
                                 .out_channels = kChannels,
                                 .kernel = 1,
                                 .residual = top,
                                 .upsample_residual = true});
    levels.insert(levels.begin(), plain(Part::kPyramid, {.name = "smooth" + number, .input = top}));
  }
  const std::vector<float> class_prior(kAnchorShapes * kClassCount, -4);
  const std::vector<float> box_prior(kAnchorShapes * BoxCode().size(), 0);
  for (const int level : levels) {
    for (const auto& [name, prior] : {std::pair("classes", class_prior), {"boxes", box_prior}}) {
      top = level;
      for (int i = 0; i < 3; ++i)
        top = plain(Part::kHead, {.name = name + std::to_string(i), .input = top});
      plain(Part::kHead, {.name = name,
                          .input = top,
                          .out_channels = static_cast<int>(prior.size()),
                          .prior = prior});
    }
  }
  return network;
}

}  // namespace

std::vector<const Layer*> Architecture::WeightedLayers() const {
  std::set<std::string> seen;
  std::vector<const Layer*> weighted;
  for (const Layer& layer : layers) {
    if (!layer.pools && seen.insert(layer.name).second) weighted.push_back(&layer);
  }
  return weighted;
}

const Architecture& ArchitectureNamed(const std::string& name) {
  // The published rule is about overlap; its radius only bounds the search.
  static const std::array kArchitectures = {
      Architecture{Architecture::kCompact, Compact(), {0.48}, {3.2}},
      Architecture{Architecture::kPublished, Published(), {0.23}, {15}}};
  for (const Architecture& architecture : kArchitectures) {
    if (name == kArchitectureNames.at(architecture.kind)) return architecture;
  }
  throw Error("the architecture " + Quoted(name) + " is not known");
}

}  // namespace cdscore
