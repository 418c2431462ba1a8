#include "cdscore/metrics/calls.h"

#include <algorithm>

namespace cdscore {

CallOutcomes CallOutcomes::Of(const Cells& truth, const Cells& predictions,
                              std::span<const int> partners, const Completeness& complete) {
  const auto is_called = [](const Cell& cell) { return cell.positive >= 0; };
  if (truth.empty() || !std::ranges::all_of(truth, is_called) ||
      !std::ranges::all_of(predictions, is_called))
    return {};
  const auto counts = [&](const Cell& cell) {
    return !IsClassified(cell.type) || complete[Index(cell.type)];
  };
  CallOutcomes outcomes;
  for (const Cell& cell : truth) outcomes.hits.at(cell.positive).fn += counts(cell) ? 1 : 0;
  for (size_t i = 0; i < predictions.size(); ++i) {
    const Cell& cell = predictions[i];
    if (!counts(cell)) continue;
    const Cell* partner = partners[i] == Matcher::kUnpaired ? nullptr : &truth[partners[i]];
    const bool is_hit =
        partner != nullptr && counts(*partner) && partner->positive == cell.positive &&
        (partner->type == cell.type || !IsClassified(partner->type) || !IsClassified(cell.type));
    outcomes.hits.at(cell.positive) += is_hit ? Hits{.tp = 1, .fn = -1} : Hits{.fp = 1};
  }
  const auto percent = [&](int64_t Hits::* missed) {
    const auto cells = [&](int call) {
      return static_cast<double>(outcomes.hits.at(call).tp + outcomes.hits.at(call).*missed);
    };
    return Ratio(100 * cells(1), cells(0) + cells(1)).value_or(0);
  };
  outcomes.percent_errors = {percent(&Hits::fp) - percent(&Hits::fn)};
  return outcomes;
}

NamedFigures CallOutcomes::Rates() const {
  std::vector<double> sizes;
  for (const double error : percent_errors) sizes.push_back(std::abs(error));
  return {{"positive.f1", hits[1].F1()},
          {"negative.f1", hits[0].F1()},
          {"positive_percent.mae", Mean(sizes)},
          {"positive_percent.bias", Mean(percent_errors)}};
}

CallOutcomes& CallOutcomes::operator+=(const CallOutcomes& other) {
  for (size_t call = 0; call < hits.size(); ++call) hits.at(call) += other.hits.at(call);
  std::ranges::copy(other.percent_errors, back_inserter(percent_errors));
  return *this;
}

}  // namespace cdscore
