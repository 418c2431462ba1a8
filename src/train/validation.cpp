#include "cdscore/train/validation.h"

#include <tbb/parallel_for.h>

#include "cdscore/detect/detector.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {
namespace {

struct Trial {
  const TrainingImage* image = nullptr;
  Cells found;  // down to the lowest score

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
    const Sample& sample = images[i].sample;
    const Box extent = ToBox(cv::Rect({}, sample.rgb.size()));
    const Mask mask = sample.annotated.empty() ? Mask::Full(extent)
                                               : Mask{Raster::Over(extent, 1), sample.annotated};
    trials[i] = {&images[i],
                 detector.Detect({Slide(sample.rgb), images[i].mpp, mask}, /*keep_weak=*/true)};
  });
  return trials;
}

ScoreCurve CurveOf(const std::vector<Trial>& trials) {
  ScoreCurve curve;
  for (const Trial& trial : trials) {
    if (trial.image->self_labelled) continue;
    curve += TraceScoreCurve(trial.image->cells, trial.found, trial.Protocol(),
                             trial.image->sample.complete);
  }
  return curve;
}

// Validation sets are small, so a threshold is judged together with its neighbours.
float BestThreshold(const std::function<double(int step)>& merit) {
  constexpr int kNeighbours = 8;
  std::pair best(-std::numeric_limits<double>::infinity(), 0);
  for (int step = 15; step <= 80; ++step) {
    double sum = 0;
    for (int near = step - kNeighbours; near <= step + kNeighbours; ++near) sum += merit(near);
    best = std::max(best, {sum, -step});
  }
  return ScoreCurve::Threshold(-best.second);
}

void ChooseThresholds(Model& model, const std::vector<std::vector<Trial>>& sources,
                      const std::vector<ScoreCurve>& curves) {
  std::array<double, ScoreCurve::kSteps + 1> count_error{};
  bool has_counts = false;
  ScoreCurve all_marked;
  ScoreCurve immune_marked;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].empty()) continue;
    const PerClass<bool>& complete = sources[i][0].image->sample.complete;
    if (complete == kAnyClass) all_marked += curves[i];
    if (complete[Index(CellClass::kImmune)]) immune_marked += curves[i];
    for (const Trial& trial : sources[i]) {
      const std::optional<int> count = trial.image->count;
      has_counts = has_counts || count > 0;
      for (int step = 0; count && step <= ScoreCurve::kSteps; ++step) {
        count_error[step] += std::abs(trial.ImmuneFrom(ScoreCurve::Threshold(step)) - *count);
      }
    }
  }
  auto& [immune, tumor, other] = model.thresholds;
  if (all_marked.steps[0].detection.tp > 0) {
    tumor = other =
        BestThreshold([&](int step) { return all_marked.steps[step].detection.F1().value_or(0); });
  }
  const auto immune_at = [&](int step) {
    return immune_marked.steps[step].classes[Index(CellClass::kImmune)];
  };
  if (has_counts) {
    immune = BestThreshold([&](int step) { return -count_error[step]; });
  } else if (immune_at(0).tp > 0) {
    immune = BestThreshold([&](int step) { return immune_at(step).F1().value_or(0); });
  }
}

Json FiguresOf(const Model& model, const std::vector<Trial>& trials, const ScoreCurve& curve) {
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
    const Cells& truth = trial.image->cells;
    confusion +=
        Confuse(truth, accepted, Match(Centres(truth), Centres(accepted), trial.Protocol()),
                trial.image->sample.complete);
  }
  const CountAgreement counts = CompareCounts(true_counts, found_counts);
  const std::initializer_list<std::pair<const char*, Figure>> all = {
      {"f1", confusion.Detection().F1()},
      {"class_agreement", confusion.ClassAgreement()},
      {"mean_class_f1", confusion.MeanClassF1()},
      {"map", curve.MeanAveragePrecision(1)},
      {"qwk", counts.qwk},
      {"mae", counts.mae},
      {"bias", counts.bias}};
  Json figures = Json::object();
  for (const auto& [name, figure] : all) {
    if (figure) figures[name] = std::round(*figure * 1e4) / 1e4;
  }
  return figures;
}

}  // namespace

Json Validate(Model& model, const std::vector<TrainingSource>& sources,
              const std::map<std::string, double>& fixed, const std::string& device) {
  const Detector detector(model, MakeFloatRuntime(model, device));
  std::vector<std::vector<Trial>> trials;
  std::vector<ScoreCurve> curves;
  // Thresholds from the training images are still better than those that suited other weights.
  const bool validates = std::ranges::any_of(
      sources, [](const TrainingSource& source) { return !source.validation.empty(); });
  for (const TrainingSource& source : sources) {
    const bool uses_train = !validates && !source.settings.restain && fixed.size() < kClassCount;
    curves.push_back(CurveOf(
        trials.emplace_back(RunTrials(detector, uses_train ? source.train : source.validation))));
  }
  ChooseThresholds(model, trials, curves);
  for (const CellClass type : kClasses) {
    if (fixed.contains(Name(type)))
      model.thresholds[Index(type)] = static_cast<float>(fixed.at(Name(type)));
  }
  Json figures = Json::object();
  for (size_t i = 0; i < sources.size(); ++i) {
    if (validates && !trials[i].empty())
      figures[sources[i].name] = FiguresOf(model, trials[i], curves[i]);
  }
  return figures;
}

}  // namespace cdscore
