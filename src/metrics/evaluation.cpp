#include "cdscore/metrics/evaluation.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <span>

#include "cdscore/core/format.h"

namespace cdscore {
namespace {

ClassMetrics MetricsOf(const Hits& hits, bool is_complete) {
  if (!is_complete) return {.hits = hits, .recall = hits.Recall()};
  return {hits, hits.Precision(), hits.Recall(), hits.F1()};
}

}  // namespace

Outcomes& Outcomes::operator+=(const Outcomes& other) {
  images += other.images;
  images_with_cells += other.images_with_cells;
  if (other.images_with_cells > 0) {
    confusion += other.confusion;
    curve += other.curve;
  }
  unscored = unscored || other.unscored;
  calls += other.calls;
  true_counts.insert(true_counts.end(), other.true_counts.begin(), other.true_counts.end());
  found_counts.insert(found_counts.end(), other.found_counts.begin(), other.found_counts.end());
  return *this;
}

CellComparison CompareCells(const Cells& truth, const Cells& predictions, const Cells& weak,
                            MatchingProtocol protocol, const Completeness& complete) {
  CellComparison comparison{{.images = 1, .images_with_cells = 1}};
  Outcomes& outcomes = comparison.outcomes;
  const auto match = [&] {
    comparison.partners = Match(Centres(truth), Centres(predictions), protocol);
  };
  outcomes.unscored = !std::ranges::all_of(predictions, &Cell::HasScore);
  if (outcomes.unscored) {
    match();
  } else if (weak.empty()) {
    outcomes.curve = TraceScoreCurve(truth, predictions, protocol, complete, &comparison.partners);
  } else {
    Cells all = predictions;
    all.insert(all.end(), weak.begin(), weak.end());
    tbb::parallel_invoke(match,
                         [&] { outcomes.curve = TraceScoreCurve(truth, all, protocol, complete); });
  }
  outcomes.confusion = Confuse(truth, predictions, comparison.partners, complete);
  return comparison;
}

CellMetrics CellMetrics::Of(const Outcomes& outcomes, const ClassSet& classes,
                            const Completeness& complete) {
  constexpr int kPaperStride = 10;
  const Confusion& confusion = outcomes.confusion;
  const ScoreCurve& curve = outcomes.curve;
  const bool all_complete = complete == kEveryClass;
  CellMetrics metrics{.images = outcomes.images,
                      .detection = MetricsOf(confusion.Detection(), all_complete),
                      .class_agreement = confusion.ClassAgreement(),
                      .tumor_other_agreement = confusion.TumorOtherAgreement(),
                      .counted_images = outcomes.true_counts.size(),
                      .mean_true_count = Mean(outcomes.true_counts),
                      .mean_found_count = Mean(outcomes.found_counts),
                      .counts = CompareCounts(outcomes.true_counts, outcomes.found_counts),
                      .calls = outcomes.calls.Rates()};
  if (outcomes.images_with_cells > 0) metrics.confusion = confusion;
  // Marks without any class can say nothing of the classes.
  const bool truth_is_unclassified =
      metrics.detection.recall && std::ranges::none_of(classes.Columns(), [&](CellClass type) {
        return confusion.OfClass(type).Recall().has_value();
      });
  for (const CellClass type : classes.Columns()) {
    if (truth_is_unclassified) {
      metrics.classes[type] = {};
      continue;
    }
    ClassMetrics own = MetricsOf(confusion.OfClass(type), complete[Index(type)]);
    if (complete[Index(type)] && !outcomes.unscored) {
      own.ap = curve.AveragePrecision(type, kPaperStride);
      own.ap_fine = curve.AveragePrecision(type, 1);
      own.best_threshold = curve.BestThreshold(type);
    }
    metrics.classes[type] = own;
  }
  if (all_complete) metrics.mean_class_f1 = confusion.MeanClassF1();
  if (all_complete && !outcomes.unscored) {
    metrics.map = curve.MeanAveragePrecision(kPaperStride);
    metrics.map_fine = curve.MeanAveragePrecision(1);
  }
  return metrics;
}

NamedFigures CellMetrics::Rates(const ClassSet& names) const {
  NamedFigures rates = {{"detection.precision", detection.precision},
                        {"detection.recall", detection.recall},
                        {"detection.f1", detection.f1}};
  for (const auto& [type, own] : classes) {
    const std::string prefix = Format("classes.{}.", names.Name(type));
    rates.insert(rates.end(), {{prefix + "precision", own.precision},
                               {prefix + "recall", own.recall},
                               {prefix + "f1", own.f1},
                               {prefix + "ap", own.ap},
                               {prefix + "ap_fine", own.ap_fine}});
  }
  rates.insert(rates.end(), {{"map", map},
                             {"map_fine", map_fine},
                             {"mean_class_f1", mean_class_f1},
                             {"class_agreement", class_agreement},
                             {"tumor_other_agreement", tumor_other_agreement},
                             {"counts.qwk", counts.qwk}});
  AddAgreement(rates, "counts.", counts);
  std::ranges::copy(calls, back_inserter(rates));
  return rates;
}

NamedFigures RatesWithIntervals(const std::vector<Outcomes>& groups, const ClassSet& classes,
                                const Completeness& complete) {
  const bool unscored = std::ranges::any_of(groups, &Outcomes::unscored);
  return WithIntervals(groups.size(), [&](std::span<const int> drawn) {
    Outcomes sum{.unscored = unscored};
    for (const int group : drawn) sum += groups[group];
    return CellMetrics::Of(sum, classes, complete).Rates(classes);
  });
}

}  // namespace cdscore
