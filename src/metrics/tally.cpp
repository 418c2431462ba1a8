#include "cdscore/metrics/tally.h"

#include <algorithm>

#include "cdscore/core/interrupt.h"

namespace cdscore {
namespace {

constexpr int kLeftOut = -1;

Figure Share(int64_t part, int64_t whole) {
  return Ratio(static_cast<double>(part), static_cast<double>(whole));
}

// The row or column of each cell; compact, because a curve passes over them a hundred times.
std::vector<int8_t> Slots(const Cells& cells, int diverse) {
  std::vector<int8_t> slots;
  slots.reserve(cells.size());
  for (const Cell& cell : cells) {
    slots.push_back(
        static_cast<int8_t>(cell.type == CellClass::kDiverse ? diverse : Index(cell.type)));
  }
  return slots;
}

// Only the predictions for which partner_of() is not kAbsent take part.
constexpr int kAbsent = -2;

template <typename PartnerOf>
Confusion Count(const std::vector<int8_t>& rows, const std::vector<int8_t>& columns,
                const Completeness& complete, PartnerOf partner_of) {
  Confusion confusion;
  auto& counts = confusion.counts;
  for (const int8_t row : rows) {
    if (row != kLeftOut) ++counts[row][Confusion::kNone];
  }
  for (int i = 0; i < std::ssize(columns); ++i) {
    const int partner = partner_of(i);
    const int8_t column = columns[i];
    if (partner == Matcher::kUnpaired) {
      if (column >= kClassCount || complete[column]) ++counts[Confusion::kNone][column];
    } else if (partner != kAbsent && rows[partner] != kLeftOut) {
      ++counts[rows[partner]][column];
      --counts[rows[partner]][Confusion::kNone];
    }
  }
  return confusion;
}

template <typename FigureOf>
Figure MeanOverClasses(FigureOf figure_of) {
  double sum = 0;
  double count = 0;
  for (const CellClass type : kClasses) {
    const Figure figure = figure_of(type);
    sum += figure.value_or(0);
    count += figure ? 1 : 0;
  }
  return Ratio(sum, count);
}

Figure AgreementFrom(const Confusion& confusion, int first_class) {
  int64_t same = 0;
  int64_t pairs = 0;
  for (int row = first_class; row < kClassCount; ++row) {
    same += confusion.counts[row][row];
    for (int column = first_class; column < kClassCount; ++column) {
      pairs += confusion.counts[row][column];
    }
  }
  return Share(same, pairs);
}

}  // namespace

Figure Ratio(double part, double whole) { return whole == 0 ? Figure() : part / whole; }

Figure Hits::Precision() const { return Share(tp, tp + fp); }
Figure Hits::Recall() const { return Share(tp, tp + fn); }
Figure Hits::F1() const { return Share(2 * tp, 2 * tp + fp + fn); }

Hits& Hits::operator+=(const Hits& other) {
  tp += other.tp;
  fp += other.fp;
  fn += other.fn;
  return *this;
}

Hits Confusion::Detection() const {
  Hits hits;
  for (int i = 0; i < kNone; ++i) {
    for (int j = 0; j < kNone; ++j) hits.tp += counts[i][j];
    hits.fp += counts[kNone][i];
    hits.fn += counts[i][kNone];
  }
  return hits;
}

Hits Confusion::OfClass(CellClass type) const {
  const int own = Index(type);
  Hits hits{counts[own][own]};
  for (int other = 0; other <= kNone; ++other) {
    if (other == own) continue;
    hits.fn += counts[own][other];
    if (other != kUnknown) hits.fp += counts[other][own];
  }
  return hits;
}

Figure Confusion::MeanClassF1() const {
  return MeanOverClasses([&](CellClass type) {
    const Hits hits = OfClass(type);
    return hits.Recall() ? hits.F1() : std::nullopt;
  });
}

Figure Confusion::ClassAgreement() const { return AgreementFrom(*this, 0); }
Figure Confusion::TumorOtherAgreement() const {
  return AgreementFrom(*this, Index(CellClass::kTumor));
}

Confusion& Confusion::operator+=(const Confusion& other) {
  for (int i = 0; i <= kNone; ++i) {
    for (int j = 0; j <= kNone; ++j) counts[i][j] += other.counts[i][j];
  }
  return *this;
}

Confusion Confuse(const Cells& truth, const Cells& predictions, std::span<const int> partners,
                  const Completeness& complete) {
  return Count(Slots(truth, kLeftOut), Slots(predictions, Confusion::kUnknown), complete,
               [&](int i) { return partners[i]; });
}

Figure ScoreCurve::AveragePrecision(CellClass type, int stride) const {
  if (!steps[0].classes[Index(type)].Recall()) return std::nullopt;
  double sum = 0;
  double next_recall = 0;
  for (int step = kSteps; step >= 0; step -= stride) {
    const Hits& hits = steps[step].classes[Index(type)];
    const double recall = hits.Recall().value_or(0);
    sum += (recall - next_recall) * hits.Precision().value_or(0);
    next_recall = recall;
  }
  return sum;
}

Figure ScoreCurve::MeanAveragePrecision(int stride) const {
  return MeanOverClasses([&](CellClass type) { return AveragePrecision(type, stride); });
}

Figure ScoreCurve::BestThreshold(CellClass type) const {
  const auto f1 = [&](const Step& step) { return step.classes[Index(type)].F1().value_or(0); };
  const auto* const best = std::ranges::max_element(steps, {}, f1);
  return f1(*best) > 0 ? Share(best - steps.begin(), kSteps) : std::nullopt;
}

ScoreCurve& ScoreCurve::operator+=(const ScoreCurve& other) {
  for (int step = 0; step <= kSteps; ++step) {
    steps[step].detection += other.steps[step].detection;
    for (int i = 0; i < kClassCount; ++i) steps[step].classes[i] += other.steps[step].classes[i];
  }
  return *this;
}

ScoreCurve TraceScoreCurve(const Cells& truth, const Cells& predictions, MatchingProtocol protocol,
                           const Completeness& complete, std::vector<int>* partners) {
  std::array<std::vector<int>, ScoreCurve::kSteps + 1> joining;
  for (int i = 0; i < std::ssize(predictions); ++i) {
    const float score = std::clamp(predictions[i].score, 0.F, 1.F);
    int step = std::min(static_cast<int>(score * ScoreCurve::kSteps) + 1, ScoreCurve::kSteps);
    while (score < ScoreCurve::Threshold(step)) --step;
    joining[step].push_back(i);
  }
  const std::vector<int8_t> rows = Slots(truth, kLeftOut);
  const std::vector<int8_t> columns = Slots(predictions, Confusion::kUnknown);
  Matcher matcher(Centres(truth), Centres(predictions), protocol);
  std::vector<bool> joined(predictions.size());
  ScoreCurve curve;
  for (int step = ScoreCurve::kSteps; step >= 0; --step) {
    ThrowIfInterrupted();
    for (const int i : joining[step]) {
      matcher.Add(i);
      joined[i] = true;
    }
    const Confusion confusion = Count(
        rows, columns, complete, [&](int i) { return joined[i] ? matcher.TruthOf(i) : kAbsent; });
    curve.steps[step].detection = confusion.Detection();
    for (const CellClass type : kClasses) {
      curve.steps[step].classes[Index(type)] = confusion.OfClass(type);
    }
  }
  for (int i = 0; partners != nullptr && i < std::ssize(predictions); ++i) {
    partners->push_back(matcher.TruthOf(i));
  }
  return curve;
}

}  // namespace cdscore
