#include "cdscore/train/trainer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <utility>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/train/crop_sampler.h"
#include "cdscore/train/hard_negatives.h"
#include "cdscore/train/learner.h"
#include "cdscore/train/self_label.h"
#include "cdscore/train/starting_weights.h"
#include "cdscore/train/validation.h"

namespace cdscore {
namespace {

Safetensors ReadCheckpoint(const fs::path& path) {
  const std::string bytes = ReadBytes(path);
  try {
    return Safetensors::Parse(bytes);
  } catch (const Error& error) {
    throw Error(path, Format("cannot be resumed: {}; delete it", error.what()));
  }
}

double RateAt(const Phase& phase, int step) {
  const double warm_up = std::min(0.06 * phase.steps, 400.0);
  const double decay = (1 + std::cos(std::numbers::pi * step / phase.steps)) / 2;
  return phase.learning_rate * std::min((step + 1) / (warm_up + 1), 1.0) * decay;
}

// Zero where no data set has one, so that the latest epoch wins.
double ValidationScore(const Epoch& epoch) {
  double sum = 0;
  for (const auto& [source, figures] : epoch.validation) {
    for (const char* name : {"map", "object_dice", "patch_accuracy", "pixel_accuracy"})
      sum += ValueOf(figures, name).value_or(0);
  }
  return sum / static_cast<double>(std::max<size_t>(epoch.validation.size(), 1));
}

class Trainer {
 public:
  Trainer(const TrainingRun& run, std::vector<TrainingSource>& sources)
      : run_(run), recipe_(run.recipe), sources_(sources), model_(run.start) {}

  TrainedModel Run() {
    Learner learner(model_.Design(), StartingState(), run_.device);
    if (KeepsUnmarkedClasses()) learner.KeepCloseTo(run_.start.weights);
    const int resumed_at = history_.empty() ? 0 : history_.back().step;
    int total = 0;
    for (const Phase& phase : recipe_.phases) total += phase.steps;
    Progress progress("training", total - resumed_at);
    int phase_start = 0;
    for (const Phase& phase : recipe_.phases) {
      for (int first = 0; first < phase.steps; first += recipe_.epoch_steps) {
        if (phase_start + first < resumed_at) continue;
        if (first > 0 && HasLostPatience(first / recipe_.epoch_steps)) break;
        if (first == 0) learner.StartPhase(phase.quantized);
        RunEpoch(learner, phase, phase_start, first, progress);
      }
      phase_start += phase.steps;
    }
    model_.weights = kept_;
    Validate(model_, sources_, recipe_.thresholds, run_.device);
    if (model_.HasInt8()) Calibrate();
    return {model_, history_, history_.at(kept_epoch_)};
  }

  std::vector<Point> TestRates() {
    constexpr int kSteps = 200;
    constexpr double kSmoothing = 0.9;
    Learner learner(model_.Design(), FreshState(), run_.device);
    const Phase& phase = recipe_.phases.front();
    learner.StartPhase(phase.quantized);
    const CropSampler sampler(sources_, model_.Kind() != Architecture::kCompact, recipe_.crop,
                              model_);
    Progress progress("trying rates", kSteps);
    std::vector<Point> losses;
    double sum = 0;
    double least = std::numeric_limits<double>::infinity();
    for (int step = 0; step < kSteps; ++step) {
      const double rate = std::pow(10, 6.0 * step / kSteps - 6);
      sum = kSmoothing * sum +
            (1 - kSmoothing) * Step(learner, sampler, step, SettingsAt(phase, rate));
      const double loss = sum / (1 - std::pow(kSmoothing, step + 1));
      if (step > 0 && !(loss < 3 * least)) break;
      least = std::min(least, loss);
      losses.push_back({rate, loss});
      progress.Advance();
    }
    return losses;
  }

 private:
  bool KeepsUnmarkedClasses() const {
    const auto has_unmarked = [](const TrainingSource& source) {
      return std::ranges::any_of(source.train, [](const TrainingImage& image) {
        return image.sample.complete != kEveryClass;
      });
    };
    return recipe_.keep_unmarked && !run_.start.weights.empty() && !model_.GivesMap() &&
           std::ranges::any_of(sources_, has_unmarked);
  }

  Learner::StepSettings SettingsAt(const Phase& phase, double rate) const {
    return {{rate * phase.backbone_rate_share, rate * phase.pyramid_rate_share, rate},
            recipe_.weight_decay.value_or(0),
            recipe_.optimizer.value_or("")};
  }

  // Looks at the phase's `epochs` so far.
  bool HasLostPatience(int epochs) const {
    if (!recipe_.patience || history_.back().validation.empty()) return false;
    const auto best =
        std::ranges::max_element(history_.end() - epochs, history_.end(), {}, ValidationScore);
    return history_.end() - best > *recipe_.patience;
  }

  NamedWeights FreshState() const {
    if (!run_.start.weights.empty()) return run_.start.weights;
    const Architecture& architecture = model_.Design();
    NamedWeights weights = RandomWeights(architecture, recipe_.seed);
    if (run_.parent) InheritLayers(architecture, *run_.parent, weights);
    if (!run_.backbone.empty())
      LoadBackbone(architecture, run_.backbone, run_.backbone_name, weights);
    return weights;
  }

  NamedWeights StartingState() {
    Safetensors checkpoint =
        fs::exists(run_.checkpoint) ? ReadCheckpoint(run_.checkpoint) : Safetensors();
    if (checkpoint.metadata["digest"] != run_.digest) {
      if (!model_.weights.empty()) Record(0, std::nullopt, model_.NamedThresholds());
      return FreshState();
    }
    history_ = ParseHistory(checkpoint.metadata["history"], run_.checkpoint);
    kept_epoch_ = std::stoul(checkpoint.metadata["kept_epoch"]);
    LogInfo(Format("resuming after step {}", history_.back().step));
    std::map<std::string, NamedWeights> parts;
    for (auto& [name, weights] : checkpoint.tensors) {
      parts[name.substr(0, name.find('/'))][name.substr(name.find('/') + 1)] = std::move(weights);
    }
    teacher_ = parts["teacher"];
    kept_ = parts["kept"];
    return parts["learner"];
  }

  void WriteCheckpoint(const Learner& learner) const {
    Safetensors checkpoint{{{"digest", run_.digest},
                            {"history", Dump(HistoryRecord(history_), -1)},
                            {"kept_epoch", std::to_string(kept_epoch_)}}};
    for (const auto& [part, tensors] :
         {std::pair("learner/", learner.State()), {"teacher/", teacher_}, {"kept/", kept_}}) {
      for (const auto& [name, weights] : tensors) checkpoint.tensors[part + name] = weights;
    }
    ReplaceFile(run_.checkpoint, checkpoint.Serialize());
  }

  double Step(Learner& learner, const CropSampler& sampler, int step,
              const Learner::StepSettings& settings) const {
    // The crops that one thread learns from at a time, and that are normalised together.
    const int part_size = std::min(recipe_.crop < 256 ? 16 : 8, (recipe_.batch + 1) / 2);
    const auto draw = [&](int part) {
      return sampler.Draw(std::min(part_size, recipe_.batch - part * part_size),
                          {recipe_.seed, step, part});
    };
    return learner.Step((recipe_.batch + part_size - 1) / part_size, draw, settings);
  }

  void RunEpoch(Learner& learner, const Phase& phase, int phase_start, int first,
                Progress& progress) {
    if (phase.self_label && model_.Kind() == Architecture::kCompact && !model_.own_classes)
      Relabel(learner, /*at_start=*/phase_start + first == 0);
    if (phase.mine_negatives) MineNegatives(learner);
    const CropSampler sampler(sources_, phase.self_label, recipe_.crop, model_);
    const int last = std::min(first + recipe_.epoch_steps, phase.steps);
    LogDetail(Format("learning from step {}", phase_start + first));
    double loss = 0;
    for (int step = first; step < last; ++step) {
      loss += Step(learner, sampler, phase_start + step, SettingsAt(phase, RateAt(phase, step)));
      if (!std::isfinite(loss)) throw Error("training diverged; lower the learning_rate");
      progress.Advance();
    }
    LogDetail("validating");
    model_.weights = learner.FoldedWeights();
    Record(phase_start + last, loss / (last - first), recipe_.thresholds);
    // Only the last phase competes: it is the one that fits the weights to int8.
    if (first == 0 ||
        ValidationScore(history_.back()) >= ValidationScore(history_.at(kept_epoch_))) {
      kept_ = model_.weights;
      kept_epoch_ = history_.size() - 1;
    }
    WriteCheckpoint(learner);
  }

  // The model as it was when this was first called, also in a run that has resumed since.
  Model Teacher(const Learner& learner) {
    if (teacher_.empty()) teacher_ = learner.FoldedWeights();
    Model teacher = model_;
    teacher.weights = teacher_;
    return teacher;
  }

  void MineNegatives(const Learner& learner) {
    if (std::exchange(mined_, true)) return;
    LogInfo(Format("added {} hard negatives",
                   AddHardNegatives(Teacher(learner), sources_, run_.device)));
  }

  void Relabel(const Learner& learner, bool at_start) {
    if (!labeller_) {
      const Model teacher = run_.parent ? *run_.parent : Teacher(learner);
      labeller_.emplace(sources_, teacher, run_.device);
    }
    model_.weights = learner.FoldedWeights();
    // A new head knows nothing before its first epoch.
    labeller_->Relabel(at_start && run_.parent ? *run_.parent : model_);
  }

  void Record(int step, std::optional<double> loss,
              const std::map<std::string, double>& thresholds) {
    Model model = model_;
    const Validation validation = Validate(model, sources_, thresholds, run_.device);
    history_.push_back({step, loss, model.NamedThresholds(), validation});
    LogInfo(Format("step {}: loss {}, validation {}", step, Readable(loss, 3),
                   Dump(ValidationRecord(validation), -1)));
  }

  void Calibrate() {
    constexpr int kCrops = 512;
    const CropSampler sampler(sources_, true, recipe_.crop, model_);
    const Batch batch = sampler.Draw(kCrops, {recipe_.seed, -1});
    std::vector<InvertedImage> images;
    for (size_t at = 0; at < batch.inverted.size(); at += batch.inverted.size() / kCrops) {
      images.push_back({&batch.inverted[at], batch.side, batch.side});
    }
    CalibrateRanges(model_, images);
  }

  const TrainingRun& run_;
  const Recipe& recipe_;
  std::vector<TrainingSource>& sources_;
  Model model_;
  std::vector<Epoch> history_;
  NamedWeights kept_;
  size_t kept_epoch_ = 0;
  NamedWeights teacher_;
  std::optional<SelfLabeller> labeller_;
  bool mined_ = false;
};

}  // namespace

TrainedModel Train(const TrainingRun& run, std::vector<TrainingSource>& sources) {
  return Trainer(run, sources).Run();
}

std::vector<Point> TestRates(const TrainingRun& run, std::vector<TrainingSource>& sources) {
  return Trainer(run, sources).TestRates();
}

std::string CheckpointDigest(const fs::path& checkpoint) {
  return ReadCheckpoint(checkpoint).metadata["digest"];
}

}  // namespace cdscore
