#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>

#include "cdscore/nn/safetensors.h"
#include "cdscore/train/targets.h"

namespace cdscore {

// A network's weights under an optimiser.
class Learner {
 public:
  struct StepSettings {
    std::array<double, 3> rates{};  // by ParameterGroup; a group at 0 is frozen
    double weight_decay = 0;
    std::string optimizer;  // as in Recipe
  };

  // From `state`: a model's weights, an earlier State(), or RandomWeights().
  Learner(const Architecture& architecture, const NamedWeights& state, const std::string& device);
  ~Learner();
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  // From now on, what the labels say nothing of is held to what these weights say. They are a
  // model's, of the same architecture.
  void KeepCloseTo(const NamedWeights& parent);

  // Restarts the optimiser. With `quantized` it also folds the normalisation away for good.
  void StartPhase(bool quantized);

  // One update from the batches make(0) to make(parts - 1), each made and learnt on one thread. The
  // result does not depend on the number of threads. Returns the loss.
  double Step(int parts, const std::function<Batch(int part)>& make, const StepSettings& settings);

  // As a model holds them, but without ranges.
  NamedWeights FoldedWeights() const;
  // Everything, the optimiser included.
  NamedWeights State() const;

 private:
  struct Tensors;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace cdscore
