#include "cdscore/train/trainer.h"

#include "cdscore/core/text.h"
#include "cdscore/dataset/augment.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/train/learner.h"
#include "cdscore/train/self_label.h"
#include "cdscore/train/validation.h"

namespace cdscore {
namespace {

// The crops that one thread learns from at a time, and that are normalised together.
constexpr int kPartSize = 16;

Safetensors ReadCheckpoint(const fs::path& path) {
  const std::string bytes = ReadBytes(path);
  try {
    return Safetensors::Parse(bytes);
  } catch (const Error& error) {
    throw Error(path, std::string("cannot be resumed: ") + error.what() + "; delete it");
  }
}

// Draws crops from the sources in proportion to their shares, and within one by image area.
class CropSampler {
 public:
  CropSampler(const std::vector<TrainingSource>& sources, bool with_self_labelled, int side,
              Stain stain) {
    for (const TrainingSource& source : sources) {
      const auto weight = [&](const TrainingImage& image) {
        return image.self_labelled && !with_self_labelled
                   ? 0
                   : static_cast<double>(image.sample.rgb.total());
      };
      double total = 0;
      for (const TrainingImage& image : source.train) total += weight(image);
      if (total == 0 || source.settings.share == 0) continue;
      Pool& pool =
          pools_.emplace_back(share_total_ += source.settings.share,
                              Augmentation{side, stain, source.settings.restain}, &source.train);
      for (double sum = 0; const TrainingImage& image : source.train) {
        pool.area_ends.push_back(sum += weight(image));
      }
    }
    if (pools_.empty()) {
      throw Error(
          "a phase has no image to learn from; give a data set with cells and a train split");
    }
  }

  // Each part of a batch holds the sources in nearly the same proportions.
  Batch Draw(int count, Random random) const {
    Batch batch;
    const double offset = random.Uniform();
    for (int i = 0; i < count; ++i) {
      const Pool& pool = *std::ranges::lower_bound(pools_, share_total_ * (i + offset) / count, {},
                                                   &Pool::share_end);
      const auto image =
          std::ranges::upper_bound(pool.area_ends, random.Uniform(0, pool.area_ends.back()));
      batch.Add(RandomCrop(pool.images->at(image - pool.area_ends.begin()).sample,
                           pool.augmentation, random));
    }
    return batch;
  }

 private:
  struct Pool {
    double share_end;
    Augmentation augmentation;
    const std::vector<TrainingImage>* images;
    std::vector<double> area_ends;
  };
  std::vector<Pool> pools_;
  double share_total_ = 0;
};

double RateAt(const Phase& phase, int step) {
  const double warm_up = std::min(0.06 * phase.steps, 400.0);
  const double decay = (1 + std::cos(std::numbers::pi * step / phase.steps)) / 2;
  return phase.learning_rate * std::min((step + 1) / (warm_up + 1), 1.0) * decay;
}

class Trainer {
 public:
  Trainer(const TrainingRun& run, std::vector<TrainingSource>& sources)
      : run_(run), recipe_(run.recipe), sources_(sources), model_(run.start) {}

  TrainedModel Run() {
    Learner learner(model_.architecture, StartingState(), run_.device);
    const int resumed_at = history_.empty() ? 0 : history_.back().at("step").get<int>();
    int total = 0;
    for (const Phase& phase : recipe_.phases) total += phase.steps;
    Progress progress("training", total - resumed_at);
    int phase_start = 0;
    for (const Phase& phase : recipe_.phases) {
      for (int first = 0; first < phase.steps; first += recipe_.epoch_steps) {
        if (phase_start + first < resumed_at) continue;
        if (first == 0) learner.StartPhase(phase.quantized);
        RunEpoch(learner, phase, phase_start, first, progress);
      }
      phase_start += phase.steps;
    }
    model_.weights = learner.FoldedWeights();
    Validate(model_, sources_, recipe_.thresholds, run_.device);
    Calibrate();
    return {model_, history_};
  }

 private:
  NamedWeights StartingState() {
    if (fs::exists(run_.checkpoint)) {
      Safetensors checkpoint = ReadCheckpoint(run_.checkpoint);
      if (checkpoint.metadata["digest"] == run_.digest) {
        history_ = ParseJson(checkpoint.metadata["history"], run_.checkpoint);
        LogInfo("resuming after step " + Dump(history_.back().at("step"), -1));
        return checkpoint.tensors;
      }
    }
    if (model_.weights.empty()) return Learner::RandomWeights(model_.architecture, recipe_.seed);
    Record(0, std::nullopt, model_.NamedThresholds());
    return model_.weights;
  }

  void RunEpoch(Learner& learner, const Phase& phase, int phase_start, int first,
                Progress& progress) {
    if (phase.self_label) Relabel(learner);
    const CropSampler sampler(sources_, phase.self_label, recipe_.crop, model_.stain);
    const int last = std::min(first + recipe_.epoch_steps, phase.steps);
    LogDetail("learning from step " + std::to_string(phase_start + first));
    double loss = 0;
    for (int step = first; step < last; ++step) {
      loss +=
          learner.Step((recipe_.batch + kPartSize - 1) / kPartSize,
                       [&](int part) {
                         return sampler.Draw(std::min(kPartSize, recipe_.batch - part * kPartSize),
                                             {recipe_.seed, phase_start + step, part});
                       },
                       {RateAt(phase, step), phase.backbone_rate_share, recipe_.weight_decay});
      if (!std::isfinite(loss)) throw Error("training diverged; lower the learning_rate");
      progress.Advance();
    }
    LogDetail("validating");
    model_.weights = learner.FoldedWeights();
    Record(phase_start + last, loss / (last - first), recipe_.thresholds);
    const Safetensors checkpoint{{{"digest", run_.digest}, {"history", Dump(history_, -1)}},
                                 learner.State()};
    ReplaceFile(run_.checkpoint, checkpoint.Serialize());
  }

  void Relabel(const Learner& learner) {
    model_.weights = learner.FoldedWeights();
    const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(model_, run_.device);
    for (TrainingSource& source : sources_) SelfLabel(source, *runtime, model_.suppression_radius);
  }

  void Record(int step, std::optional<double> loss,
              const std::map<std::string, double>& thresholds) {
    Model model = model_;
    const Json figures = Validate(model, sources_, thresholds, run_.device);
    history_.push_back({{"step", step},
                        {"loss", OrNull(loss)},
                        {"thresholds", model.NamedThresholds()},
                        {"validation", figures}});
    LogInfo("step " + std::to_string(step) + ": loss " + Readable(loss, 3) + ", validation " +
            Dump(figures, -1));
  }

  void Calibrate() {
    constexpr int kCrops = 512;
    const CropSampler sampler(sources_, true, recipe_.crop, model_.stain);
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
  Json history_ = Json::array();
};

}  // namespace

TrainedModel Train(const TrainingRun& run, std::vector<TrainingSource>& sources) {
  return Trainer(run, sources).Run();
}

std::string CheckpointDigest(const fs::path& checkpoint) {
  return ReadCheckpoint(checkpoint).metadata["digest"];
}

}  // namespace cdscore
