#include "cdscore/metrics/tally.h"

#include <algorithm>

#include "cdscore/core/interrupt.h"
#include "cdscore/io/json.h"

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
      if (column >= kMaxClasses || complete[column]) ++counts[Confusion::kNone][column];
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
  for (int i = 0; i < kMaxClasses; ++i) {
    const Figure figure = figure_of(static_cast<CellClass>(i));
    sum += figure.value_or(0);
    count += figure ? 1 : 0;
  }
  return Ratio(sum, count);
}

Figure AgreementFrom(const Confusion& confusion, int first_class, int end_class) {
  int64_t same = 0;
  int64_t pairs = 0;
  for (int row = first_class; row < end_class; ++row) {
    same += confusion.counts[row][row];
    for (int column = first_class; column < end_class; ++column) {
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

Figure Confusion::ClassAgreement() const { return AgreementFrom(*this, 0, kMaxClasses); }
Figure Confusion::TumorOtherAgreement() const {
  return AgreementFrom(*this, Index(CellClass::kTumor), kBuiltInClassCount);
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

Hits ScoreCurve::At(CellClass type, int step) const {
  return Index(type) < std::ssize(classes) ? classes[Index(type)][step] : Hits();
}

Figure ScoreCurve::AveragePrecision(CellClass type, int stride) const {
  if (!At(type, 0).Recall()) return std::nullopt;
  double sum = 0;
  double next_recall = 0;
  for (int step = kSteps; step >= 0; step -= stride) {
    const Hits hits = At(type, step);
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
  if (Index(type) >= std::ssize(classes)) return std::nullopt;
  const Steps& steps = classes[Index(type)];
  const auto f1 = [](const Hits& hits) { return hits.F1().value_or(0); };
  const auto* const best = std::ranges::max_element(steps, {}, f1);
  return f1(*best) > 0 ? Share(best - steps.begin(), kSteps) : std::nullopt;
}

ScoreCurve& ScoreCurve::operator+=(const ScoreCurve& other) {
  classes.resize(std::max(classes.size(), other.classes.size()));
  for (int step = 0; step <= kSteps; ++step) {
    detection[step] += other.detection[step];
    for (size_t i = 0; i < other.classes.size(); ++i) classes[i][step] += other.classes[i][step];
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
  for (const Cells* cells : {&truth, &predictions}) {
    for (const Cell& cell : *cells) {
      if (IsClassified(cell.type) && Index(cell.type) >= std::ssize(curve.classes))
        curve.classes.resize(Index(cell.type) + 1);
    }
  }
  for (int step = ScoreCurve::kSteps; step >= 0; --step) {
    ThrowIfInterrupted();
    for (const int i : joining[step]) {
      matcher.Add(i);
      joined[i] = true;
    }
    const Confusion confusion = Count(
        rows, columns, complete, [&](int i) { return joined[i] ? matcher.TruthOf(i) : kAbsent; });
    curve.detection[step] = confusion.Detection();
    for (size_t i = 0; i < curve.classes.size(); ++i)
      curve.classes[i][step] = confusion.OfClass(static_cast<CellClass>(i));
  }
  for (int i = 0; partners != nullptr && i < std::ssize(predictions); ++i) {
    partners->push_back(matcher.TruthOf(i));
  }
  return curve;
}

}  // namespace cdscore
