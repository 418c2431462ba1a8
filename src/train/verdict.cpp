#include "cdscore/train/verdict.h"

#include <algorithm>
#include <array>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

struct ValidationMetric {
  const char* key;
  const char* title;
  double min_gain;  // negative where less is better
};

// A data set is judged by the first that it has.
constexpr std::array kMetrics = {
    ValidationMetric{"mean_class_f1", "F1 of the marked classes", 0.01},
    ValidationMetric{"object_dice", "object Dice", 0.01},
    ValidationMetric{"mae", "count error", -0.05}, ValidationMetric{"f1", "detection F1", 0.01},
    ValidationMetric{"dice", "Dice", 0.01}};

}  // namespace

FineTuningVerdict FineTuningVerdict::Of(const Validation& before, const Validation& after) {
  std::vector<std::string> changes;
  double gain = 0;  // in units of min_gain
  for (const auto& [source, figures] : after) {
    const auto* metric = std::ranges::find_if(kMetrics, [&](const ValidationMetric& one) {
      return ValueOf(figures, one.key).has_value();
    });
    if (metric == kMetrics.end()) continue;
    const auto earlier = std::ranges::find(before, source, &SourceFigures::source);
    const double start =
        earlier == before.end() ? 0 : ValueOf(earlier->figures, metric->key).value_or(0);
    const double end = ValueOf(figures, metric->key).value_or(0);
    gain += (end - start) / metric->min_gain;
    changes.push_back(
        Format("on {} the {} went from {:.3f} to {:.3f}", source, metric->title, start, end));
  }
  if (changes.empty()) {
    return {std::nullopt,
            "Nothing was set aside for validation, so it is not known whether this model is better "
            "or worse than its start. Give some images the split val."};
  }
  if (gain >= static_cast<double>(changes.size()))
    return {true, Format("This model is better than its start: {}.", Join(changes, "; "))};
  return {false, Format("This model is no better than its start, so keep using that: {}.",
                        Join(changes, "; "))};
}

}  // namespace cdscore
