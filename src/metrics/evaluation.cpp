#include "cdscore/metrics/evaluation.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>

namespace cdscore {
namespace {

constexpr int kPaperStride = 10;

NamedFigures RatesOf(const Outcomes& outcomes, const Completeness& complete) {
  NamedFigures figures;
  const auto add = [&](const std::string& name, Figure figure, bool defined = true) {
    figures.emplace_back(name, defined ? figure : std::nullopt);
  };
  const auto add_hits = [&](const std::string& name, const Hits& hits, bool is_complete) {
    add(name + "/precision", hits.Precision(), is_complete);
    add(name + "/recall", hits.Recall());
    add(name + "/f1", hits.F1(), is_complete);
  };
  const Confusion& confusion = outcomes.confusion;
  const bool all_complete = complete == kAllComplete;
  add_hits("/detection", confusion.Detection(), all_complete);
  for (const CellClass type : kClasses) {
    const std::string name = "/classes/" + Name(type);
    const bool has_ap = complete[Index(type)] && !outcomes.unscored;
    add_hits(name, confusion.OfClass(type), complete[Index(type)]);
    add(name + "/ap", outcomes.curve.AveragePrecision(type, kPaperStride), has_ap);
    add(name + "/ap_fine", outcomes.curve.AveragePrecision(type, 1), has_ap);
  }
  add("/map", outcomes.curve.MeanAveragePrecision(kPaperStride),
      all_complete && !outcomes.unscored);
  add("/map_fine", outcomes.curve.MeanAveragePrecision(1), all_complete && !outcomes.unscored);
  add("/mean_class_f1", confusion.MeanClassF1(), all_complete);
  add("/class_agreement", confusion.ClassAgreement());
  add("/tumor_other_agreement", confusion.TumorOtherAgreement());

  const CountAgreement counts = CompareCounts(outcomes.true_counts, outcomes.found_counts);
  add("/counts/qwk", counts.qwk);
  AddAgreement(figures, "/counts", counts);
  return figures;
}

Json CountsOf(const Hits& hits, bool known) {
  return known ? Json{{"tp", hits.tp}, {"fp", hits.fp}, {"fn", hits.fn}}
               : Json{{"tp", nullptr}, {"fp", nullptr}, {"fn", nullptr}};
}

}  // namespace

Json ToJson(const Confusion& confusion) {
  const auto label = [](int slot) {
    return slot == Confusion::kNone ? "none" : Name(static_cast<CellClass>(slot));
  };
  Json json;
  for (int truth = 0; truth <= Confusion::kNone; ++truth) {
    for (int found = 0; found <= Confusion::kNone; ++found)
      json[label(truth)][label(found)] = confusion.counts[truth][found];
  }
  return json;
}

Outcomes& Outcomes::operator+=(const Outcomes& other) {
  images += other.images;
  images_with_cells += other.images_with_cells;
  if (other.images_with_cells > 0) {
    confusion += other.confusion;
    curve += other.curve;
  }
  unscored = unscored || other.unscored;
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

Json FiguresOf(const Outcomes& outcomes, const Completeness& complete) {
  const bool has_cells = outcomes.images_with_cells > 0;
  Json json = {{"images", outcomes.images},
               {"detection", CountsOf(outcomes.confusion.Detection(), has_cells)}};
  for (const CellClass type : kClasses)
    json["classes"][Name(type)] = CountsOf(outcomes.confusion.OfClass(type), has_cells);
  for (const auto& [name, figure] : RatesOf(outcomes, complete))
    json[Json::json_pointer(name)] = OrNull(figure);
  for (const CellClass type : kClasses) {
    const bool defined = complete[Index(type)] && !outcomes.unscored;
    json["classes"][Name(type)]["best_threshold"] =
        OrNull(defined ? outcomes.curve.BestThreshold(type) : std::nullopt);
  }
  json["counts"]["images"] = outcomes.true_counts.size();
  json["counts"]["mean_true"] = OrNull(Mean(outcomes.true_counts));
  json["counts"]["mean_found"] = OrNull(Mean(outcomes.found_counts));
  json["confusion"] = has_cells ? ToJson(outcomes.confusion) : Json();
  return json;
}

Json BootstrapIntervals(const std::vector<Outcomes>& groups, const Completeness& complete) {
  const bool unscored = std::ranges::any_of(groups, &Outcomes::unscored);
  return Bootstrap(groups.size(), [&](std::span<const int> drawn) {
    Outcomes sum{.unscored = unscored};
    for (const int group : drawn) sum += groups[group];
    return RatesOf(sum, complete);
  });
}

}  // namespace cdscore
