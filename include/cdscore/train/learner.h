#pragma once

#include <functional>
#include <memory>

#include "cdscore/nn/model.h"
#include "cdscore/train/targets.h"

namespace cdscore {

// A network's weights under AdamW.
class Learner {
 public:
  struct StepSettings {
    double learning_rate = 0;
    double backbone_rate_share = 1;
    double weight_decay = 0;
  };

  // From `state`: a model's weights, an earlier State(), or RandomWeights().
  Learner(const std::string& architecture, const NamedWeights& state, const std::string& device);
  ~Learner();
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;

  // With batch normalisation, which a model's weights no longer have.
  static NamedWeights RandomWeights(const std::string& architecture, int seed);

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
