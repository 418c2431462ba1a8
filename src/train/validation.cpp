#include "cdscore/train/validation.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>

#include "cdscore/detect/detector.h"
#include "cdscore/detect/likelihood.h"
#include "cdscore/detect/peaks.h"
#include "cdscore/metrics/binary.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/train/map_targets.h"
#include "cdscore/train/mask_validation.h"

namespace cdscore {
namespace {

struct Trial {
  const TrainingImage* image = nullptr;
  Cells found;  // down to the lowest score

  Cells TruthFor(const Model& model) const {
    Cells truth = image->cells;
    model.Classes().DropOtherClasses(truth);
    return truth;
  }
  MatchingProtocol Protocol() const { return {image->mpp.ToPixels(kMatchingRadius)}; }
  double ImmuneFrom(float threshold) const {
    return static_cast<double>(std::ranges::count_if(found, [&](const Cell& cell) {
      return cell.type == CellClass::kImmune && cell.score >= threshold;
    }));
  }
};

std::vector<Trial> RunTrials(const Detector& detector, const std::vector<TrainingImage>& images) {
  std::vector<Trial> trials(images.size());
  tbb::parallel_for(size_t{0}, images.size(), [&](size_t i) {
    trials[i] = {&images[i], DetectOn(images[i], detector, /*keep_weak=*/true)};
  });
  return trials;
}

ScoreCurve CurveOf(const Model& model, const std::vector<Trial>& trials) {
  ScoreCurve curve;
  for (const Trial& trial : trials) {
    if (trial.image->self_labelled) continue;
    curve += TraceScoreCurve(trial.TruthFor(model), trial.found, trial.Protocol(),
                             trial.image->sample.complete);
  }
  return curve;
}

// Validation sets are small, so a threshold is judged together with its neighbours.
float BestThreshold(const std::function<double(int step)>& score) {
  constexpr int kNeighbours = 8;
  std::pair best(-std::numeric_limits<double>::infinity(), 0);
  for (int step = 15; step <= 80; ++step) {
    double sum = 0;
    for (int near = step - kNeighbours; near <= step + kNeighbours; ++near) sum += score(near);
    best = std::max(best, {sum, -step});
  }
  return ScoreCurve::Threshold(-best.second);
}

void ChooseThresholds(Model& model, const std::vector<std::vector<Trial>>& sources,
                      const std::vector<ScoreCurve>& curves) {
  std::array<double, ScoreCurve::kSteps + 1> count_error{};
  std::array<double, ScoreCurve::kSteps + 1> count_bias{};
  const CellClass scored = model.Classes().Scored();
  bool has_counts = false;
  ScoreCurve all_marked;
  ScoreCurve scored_marked;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].empty()) continue;
    PerClass<bool> complete = kEveryClass;
    for (const Trial& trial : sources[i]) {
      for (int c = 0; c < kMaxClasses; ++c) complete[c] &= trial.image->sample.complete[c];
    }
    if (complete == kEveryClass) all_marked += curves[i];
    if (complete[Index(scored)]) scored_marked += curves[i];
    for (const Trial& trial : sources[i]) {
      const std::optional<int> count = trial.image->count;
      has_counts = has_counts || count > 0;
      for (int step = 0; count && step <= ScoreCurve::kSteps; ++step) {
        const double surplus = trial.ImmuneFrom(ScoreCurve::Threshold(step)) - *count;
        count_error[step] += std::abs(surplus);
        count_bias[step] += surplus;
      }
    }
  }
  if (all_marked.detection[0].tp > 0) {
    const float shared =
        BestThreshold([&](int step) { return all_marked.detection[step].F1().value_or(0); });
    for (const CellClass type : model.Classes().Columns()) {
      if (type != scored) model.thresholds[Index(type)] = shared;
    }
  }
  float& threshold = model.thresholds[Index(scored)];
  if (has_counts) {
    // Errors cancel over a slide, and bias does not.
    threshold =
        BestThreshold([&](int step) { return -count_error[step] - std::abs(count_bias[step]); });
  } else if (scored_marked.At(scored, 0).tp > 0) {
    threshold =
        BestThreshold([&](int step) { return scored_marked.At(scored, step).F1().value_or(0); });
  }
}

NamedFigures FiguresOf(const Model& model, const std::vector<Trial>& trials,
                       const ScoreCurve& curve) {
  Confusion confusion;
  std::vector<double> true_counts;
  std::vector<double> found_counts;
  for (const Trial& trial : trials) {
    if (const std::optional<int> count = trial.image->count) {
      true_counts.push_back(*count);
      found_counts.push_back(trial.ImmuneFrom(model.thresholds[Index(CellClass::kImmune)]));
    }
    if (trial.image->self_labelled) continue;
    Cells accepted = trial.found;
    std::erase_if(accepted, [&](const Cell& cell) { return !model.Accepts(cell); });
    const Cells truth = trial.TruthFor(model);
    confusion +=
        Confuse(truth, accepted, Match(Centres(truth), Centres(accepted), trial.Protocol()),
                trial.image->sample.complete);
  }
  const CountAgreement counts = CompareCounts(true_counts, found_counts);
  return RoundedFigures({{"f1", confusion.Detection().F1()},
                         {"class_agreement", confusion.ClassAgreement()},
                         {"mean_class_f1", confusion.MeanClassF1()},
                         {"map", curve.MeanAveragePrecision(1)},
                         {"qwk", counts.qwk},
                         {"mae", counts.mae},
                         {"bias", counts.bias}});
}

// How a likelihood network classifies the patches of the images, each cut to 1,024 px.
NamedFigures PatchFigures(const Runtime& runtime, const std::vector<TrainingImage>& images) {
  std::vector<BinaryTable> tables(images.size());
  tbb::parallel_for(size_t{0}, images.size(), [&](size_t i) {
    Sample sample = images[i].sample;
    sample.rgb = sample.rgb(cv::Rect(0, 0, 1024, 1024) & cv::Rect({}, sample.rgb.size()));
    if (std::min(sample.rgb.cols, sample.rgb.rows) < kPatchSide) return;
    const auto [wanted, weight] = PatchTargets(sample);
    const cv::Mat map = LikelihoodMap(RunNetwork(runtime, sample.rgb)[0]);
    for (int y = 0; y < wanted.rows; ++y) {
      for (int x = 0; x < wanted.cols; ++x) {
        if (weight.at<float>(y, x) > 0)
          tables[i].Count(wanted.at<float>(y, x) > 0, map.at<float>(y, x) > 0.5);
      }
    }
  });
  BinaryTable sum;
  for (const BinaryTable& table : tables) sum += table;
  return RoundedFigures({{"patch_accuracy", sum.BalancedAccuracy()},
                         {"patch_sensitivity", sum.Recall()},
                         {"patch_specificity", sum.Specificity()}});
}

}  // namespace

Cells DetectOn(const TrainingImage& image, const Detector& detector, bool keep_weak) {
  const Sample& sample = image.sample;
  const Box extent = ToBox(cv::Rect({}, sample.rgb.size()));
  const Mask mask = sample.annotated.empty() ? Mask::Full(extent)
                                             : Mask{Raster::Over(extent, 1), sample.annotated};
  const Slide slide(sample.Balanced());
  return detector
      .Detect(
          {.slide = slide, .mpp = image.mpp, .mask = mask, .immune_marker = sample.immune_marker},
          keep_weak)
      .cells;
}

Validation Validate(Model& model, const std::vector<TrainingSource>& sources,
                    const std::map<std::string, double>& fixed, const std::string& device) {
  if (model.Design().maps_epithelium) return ValidateEpithelium(model, sources, device);
  if (model.Kind() == Architecture::kUnet) {
    const auto given = fixed.find(model.Classes().Name(CellClass::kImmune));
    return ValidateMasks(model, sources,
                         given == fixed.end() ? std::nullopt : Figure(given->second), device);
  }
  // Thresholds from the training images are still better than those that suited other weights.
  const bool validates = std::ranges::any_of(
      sources, [](const TrainingSource& source) { return !source.validation.empty(); });
  std::vector<std::vector<Trial>> trials(sources.size());
  std::vector<ScoreCurve> curves(sources.size());
  const auto run_trials = [&] {
    const Detector detector(model, MakeFloatRuntime(model, device));
    for (size_t i = 0; i < sources.size(); ++i) {
      const bool uses_train = !validates && !sources[i].settings.restain &&
                              fixed.size() < model.Classes().Columns().size();
      trials[i] = RunTrials(detector, uses_train ? sources[i].train : sources[i].validation);
      curves[i] = CurveOf(model, trials[i]);
    }
  };
  run_trials();
  // A likelihood map's cells merge and split with the threshold, so it is tried and then refined.
  const bool is_map = model.Kind() == Architecture::kLikelihood;
  for (int round = 0; round < (is_map ? 2 : 1); ++round) {
    ChooseThresholds(model, trials, curves);
    for (const auto& [name, threshold] : fixed)
      model.thresholds[Index(model.Classes().Require(name, "thresholds"))] =
          static_cast<float>(threshold);
    if (is_map) run_trials();
  }
  Validation validation;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!validates || trials[i].empty()) continue;
    NamedFigures figures = FiguresOf(model, trials[i], curves[i]);
    if (is_map)
      std::ranges::copy(PatchFigures(*MakeFloatRuntime(model, device), sources[i].validation),
                        back_inserter(figures));
    validation.push_back({sources[i].name, figures});
  }
  return validation;
}

}  // namespace cdscore
