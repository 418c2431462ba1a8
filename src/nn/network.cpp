#include "cdscore/nn/network.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <set>

#include "cdscore/core/cell.h"
#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/nn/anchors.h"
#include "cdscore/nn/encoders.h"

namespace cdscore {
namespace {

void AddOutput(Network& network, int input, int channels) {
  Add(network, {.name = "output",
                .input = input,
                .out_channels = channels,
                .kernel = 1,
                .relu = false,
                .normalised = false,
                .group = ParameterGroup::kHead,
                .prior = {-2.5F}});
}

// Adds a finer layer of the encoder to `coarser`, which may be Layer::kNone.
int AddMerge(Network& network, const std::string& name, int finer, int coarser, int channels) {
  return Add(network, {.name = name,
                       .input = finer,
                       .out_channels = channels,
                       .kernel = 1,
                       .residual = coarser,
                       .upsample_residual = true,
                       .group = ParameterGroup::kPyramid});
}

Network Compact(int class_channels) {
  constexpr int kPyramidChannels = 32;
  Network network;
  const std::vector<int> ends = AddCompactEncoder(network);
  int top = Layer::kNone;
  for (int stage = 2; stage >= 0; --stage)
    top = AddMerge(network, "pyramid" + std::to_string(stage), ends[stage + 1], top,
                   kPyramidChannels);
  for (const char* name : {"head0", "head1"})
    top = Add(network, {.name = name, .input = top, .group = ParameterGroup::kHead});
  AddOutput(network, top, kClassLogits + class_channels);
  return network;
}

Network RetinaNet() {
  constexpr int kChannels = 128;
  Network network;
  const std::vector<int> stages = AddResNet(network, 18);
  const auto plain = [&](ParameterGroup group, Layer layer) {
    layer.relu = group == ParameterGroup::kHead && layer.prior.empty();
    layer.normalised = false;
    layer.group = group;
    return Add(network, std::move(layer));
  };
  std::vector<int> levels = {
      plain(ParameterGroup::kPyramid,
            {.name = "coarsest", .input = stages[4], .out_channels = kChannels, .stride = 2})};
  int top = Layer::kNone;
  for (int stage = 3; stage >= 1; --stage) {
    const std::string number = std::to_string(stage);
    top = plain(ParameterGroup::kPyramid, {.name = "lateral" + number,
                                           .input = stages[stage + 1],
                                           .out_channels = kChannels,
                                           .kernel = 1,
                                           .residual = top,
                                           .upsample_residual = true});
    levels.insert(levels.begin(),
                  plain(ParameterGroup::kPyramid, {.name = "smooth" + number, .input = top}));
  }
  const std::vector<float> class_prior(kAnchorShapes * kBuiltInClassCount, -4);
  const std::vector<float> box_prior(kAnchorShapes * BoxCode().size(), 0);
  for (const int level : levels) {
    for (const auto& [name, prior] : {std::pair("classes", class_prior), {"boxes", box_prior}}) {
      top = level;
      for (int i = 0; i < 3; ++i)
        top = plain(ParameterGroup::kHead, {.name = name + std::to_string(i), .input = top});
      plain(ParameterGroup::kHead, {.name = name,
                                    .input = top,
                                    .out_channels = static_cast<int>(prior.size()),
                                    .prior = prior});
    }
  }
  return network;
}

// Nothing is padded, so it gives the same for a patch alone as for that patch in a larger image.
Network Likelihood() {
  Network network;
  int top = Layer::kImage;
  for (int count = 0; const int channels : {16, 16, 32, 32, 32, 32}) {
    const std::string number = std::to_string(++count);
    top = Add(network, {.name = "conv" + number,
                        .input = top,
                        .out_channels = channels,
                        .kernel = count == 1 ? 5 : 3,
                        .padded = false});
    if (count == 2 || count == 4) {
      top = Add(network, {.name = "pool" + number,
                          .input = top,
                          .kernel = 2,
                          .stride = 2,
                          .padded = false,
                          .operation = Layer::kMaxPool});
    }
  }
  // The first dense layer is a convolution over all that is left of the patch.
  top = Add(network, {.name = "dense",
                      .input = top,
                      .out_channels = 64,
                      .kernel = 4,
                      .padded = false,
                      .group = ParameterGroup::kHead});
  AddOutput(network, top, 1);
  return network;
}

// `channels` are the decoder's at each stride, from 2 on.
Network Unet(const std::function<std::vector<int>(Network&)>& add_encoder,
             const std::vector<int>& channels) {
  Network network;
  const std::vector<int> ends = add_encoder(network);
  int top = Layer::kNone;
  for (size_t level = ends.size(); level-- > 0;) {
    const std::string number = std::to_string(level);
    top = AddMerge(network, "skip" + number, ends[level], top, channels.at(level));
    top = Add(network, {.name = "up" + number,
                        .input = top,
                        .out_channels = channels.at(level > 0 ? level - 1 : 0),
                        .group = level > 0 ? ParameterGroup::kPyramid : ParameterGroup::kHead});
  }
  AddOutput(network, top, 1);
  return network;
}

std::vector<Architecture> AllArchitectures() {
  using enum Architecture::Kind;
  const std::vector<int> wide = {32, 64, 128, 256, 256};
  std::vector<Architecture> all = {
      {"compact", kCompact, Compact(kBuiltInClassCount), {0.48}},
      {.name = "compact-ihc",
       .kind = kCompact,
       .layers = Compact(kEpithelial + 1 - kClassLogits),
       .mpp = {0.48},
       .suppression_radius = {4},
       .head = CellHead::kStainAndLineage},
      // The published rule is about overlap; its radius only bounds the search.
      {"retinanet-resnet18", kRetinaNet, RetinaNet(), {0.23}, {15}, /*imagenet=*/true},
      {.name = "likelihood",
       .kind = kLikelihood,
       .layers = Likelihood(),
       .mpp = {0.228},
       .suppression_radius = {1.5},
       .min_margin = 64},
      {.name = "unet-compact",
       .kind = kUnet,
       .layers = Unet(AddCompactEncoder, {16, 32, 48, 64}),
       .mpp = {0.48},
       .min_margin = 64}};
  all.push_back({.name = "unet-epithelium",
                 .kind = kUnet,
                 .layers = Unet(AddCompactEncoder, {8, 16, 48, 64}),
                 .mpp = {0.96},
                 .min_margin = 96,
                 .maps_epithelium = true});
  for (const int depth : {18, 50}) {
    all.push_back(
        {.name = "unet-resnet" + std::to_string(depth),
         .kind = kUnet,
         .layers = Unet([&](Network& network) { return AddResNet(network, depth); }, wide),
         .mpp = {0.48},
         .imagenet = true,
         .min_margin = 128});
  }
  // Attention spans the whole window, which should stay near the size of a training crop.
  all.push_back({.name = "unet-mit-b1",
                 .kind = kUnet,
                 .layers = Unet(AddMixTransformer, wide),
                 .mpp = {0.48},
                 .imagenet = true,
                 .min_margin = 64,
                 .largest_tile = 256,
                 .frozen = MixTransformerTensors()});
  for (Architecture& architecture : all) {
    if (architecture.kind == kLikelihood || architecture.kind == kUnet)
      architecture.classes = ClassSet::OnlyImmune();
  }
  return all;
}

const std::vector<Architecture>& Architectures() {
  static const std::vector<Architecture> kAll = AllArchitectures();
  return kAll;
}

}  // namespace

int Add(Network& network, Layer layer) {
  layer.in_channels = layer.input == Layer::kImage ? 3 : network[layer.input].out_channels;
  if (layer.out_channels == 0) layer.out_channels = layer.in_channels;
  network.push_back(std::move(layer));
  return static_cast<int>(network.size()) - 1;
}

std::vector<const Layer*> Architecture::WeightedLayers() const {
  std::set<std::string> seen;
  std::vector<const Layer*> weighted;
  for (const Layer& layer : layers) {
    if (layer.operation == Layer::kConvolution && seen.insert(layer.name).second)
      weighted.push_back(&layer);
  }
  return weighted;
}

std::vector<std::string> ArchitectureNames() {
  std::vector<std::string> names;
  for (const Architecture& architecture : Architectures()) names.push_back(architecture.name);
  return names;
}

const Architecture& ArchitectureNamed(const std::string& name) {
  const auto found = std::ranges::find(Architectures(), name, &Architecture::name);
  if (found == Architectures().end())
    throw Error(Format("the architecture {} is not known", Quoted(name)));
  return *found;
}

const Architecture& ArchitectureNamed(const std::string& name, const ClassSet& classes) {
  const Architecture& usual = ArchitectureNamed(name);
  if (classes == usual.classes) return usual;
  if (usual.kind != Architecture::kCompact || usual.head != CellHead::kClasses) {
    throw UsageError(Format("the architecture {} finds {}; only compact takes other classes", name,
                            Join(usual.classes.Names())));
  }
  static std::mutex mutex;
  static std::map<std::vector<std::string>, Architecture> made;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = made.try_emplace(classes.Names(), usual);
  if (is_new) {
    entry->second.layers = Compact(static_cast<int>(classes.Classes().size()));
    entry->second.classes = classes;
  }
  return entry->second;
}

}  // namespace cdscore
