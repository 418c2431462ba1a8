#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "cdscore/core/cell.h"
#include "cdscore/metrics/matching.h"

namespace cdscore {

// A figure that may be undefined, such as a precision without predictions.
using Figure = std::optional<double>;

Figure Ratio(double part, double whole);

struct Hits {
  int64_t tp = 0;
  int64_t fp = 0;
  int64_t fn = 0;

  Figure Precision() const;
  Figure Recall() const;
  Figure F1() const;
  Hits& operator+=(const Hits& other);
};

// Rows are the truth and columns the prediction: the classes, unknown, and no partner.
struct Confusion {
  static constexpr int kUnknown = Index(CellClass::kUnknown);
  static constexpr int kNone = kUnknown + 1;
  std::array<std::array<int64_t, kNone + 1>, kNone + 1> counts{};

  Hits Detection() const;
  Hits OfClass(CellClass type) const;
  // Over the classes that the truth has.
  Figure MeanClassF1() const;
  // Of the pairs in which both sides give a class, the share that give the same.
  Figure ClassAgreement() const;
  // The same among the pairs in which both sides say tumor or other.
  Figure TumorOtherAgreement() const;
  Confusion& operator+=(const Confusion& other);
};

// Which classes the truth marks wherever they occur. An unpaired prediction of another class may
// be right, so it is not counted.
using Completeness = PerClass<bool>;

// A truth of class diverse, and its partner, count nowhere.
Confusion Confuse(const Cells& truth, const Cells& predictions, std::span<const int> partners,
                  const Completeness& complete = kEveryClass);

// Hits at the score thresholds 0, 0.01, ... 1, matched afresh at each.
struct ScoreCurve {
  static constexpr int kSteps = 100;
  using Steps = std::array<Hits, kSteps + 1>;

  Steps detection{};
  std::vector<Steps> classes;  // as far as there are cells of them

  Hits At(CellClass type, int step) const;
  static float Threshold(int step) { return static_cast<float>(step / 100.0); }
  // Over every `stride`-th threshold: 10 gives the paper's AP and 1 the fine one.
  Figure AveragePrecision(CellClass type, int stride) const;
  Figure MeanAveragePrecision(int stride) const;
  // The lowest threshold with the class's best F1.
  Figure BestThreshold(CellClass type) const;
  ScoreCurve& operator+=(const ScoreCurve& other);
};

// Every prediction must have a score. Leaves in `partners`, if given, the pairing of them all.
ScoreCurve TraceScoreCurve(const Cells& truth, const Cells& predictions, MatchingProtocol protocol,
                           const Completeness& complete = kEveryClass,
                           std::vector<int>* partners = nullptr);

}  // namespace cdscore
