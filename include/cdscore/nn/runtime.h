#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cdscore/nn/model.h"

namespace cdscore {

// Rows of 255 - RGB with no gaps between them. Both sides are multiples of 32.
struct InvertedImage {
  const uint8_t* pixels = nullptr;
  int width = 0;
  int height = 0;
};

struct HeadMaps {
  int rows = 0;
  int columns = 0;
  int channels = 0;
  std::shared_ptr<float> values;

  // The channels of one place.
  float* At(int row, int column) const {
    return values.get() + (static_cast<size_t>(row) * columns + column) * channels;
  }
};

// Runs a model on the calling thread alone. Safe from any number of threads.
class Runtime {
 public:
  virtual ~Runtime() = default;
  // One for each output of the network.
  virtual std::vector<HeadMaps> Run(InvertedImage image) const = 0;
};

// Throws if `name` is "cuda" and there is none.
void RequireDevice(const std::string& name);

bool IsBuiltWithCuda();

// The reference. `device` is "cpu" or "cuda".
std::unique_ptr<Runtime> MakeFloatRuntime(const Model& model, const std::string& device = "cpu");

// For a model that HasInt8(). Gives the same bits on every CPU for which Int8IsAvailable().
// `usual_side` is the side of the tiles to lay the weights out for.
std::unique_ptr<Runtime> MakeInt8Runtime(const Model& model, int usual_side);
bool Int8IsAvailable();

// Sets each layer's int8 range from its activations on these images.
void CalibrateRanges(Model& model, std::span<const InvertedImage> images);

// What one layer makes of an image in float32, as channels, rows and columns.
Weights ActivationOf(const Model& model, const std::string& layer, InvertedImage image);

std::string TorchVersion();

}  // namespace cdscore
