#pragma once

#include <optional>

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

// Rows are the truth and columns the prediction: the three classes, unknown, and no partner.
struct Confusion {
  static constexpr int kUnknown = Index(CellClass::kUnknown);
  static constexpr int kNone = 4;
  std::array<std::array<int64_t, 5>, 5> counts{};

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
inline constexpr Completeness kAllComplete = {true, true, true};

// A truth of class diverse, and its partner, count nowhere.
Confusion Confuse(const Cells& truth, const Cells& predictions, std::span<const int> partners,
                  const Completeness& complete = kAllComplete);

// Hits at the score thresholds 0, 0.01, ... 1, matched afresh at each.
struct ScoreCurve {
  static constexpr int kSteps = 100;
  struct Step {
    Hits detection;
    PerClass<Hits> classes;
  };
  std::array<Step, kSteps + 1> steps{};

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
                           const Completeness& complete = kAllComplete,
                           std::vector<int>* partners = nullptr);

}  // namespace cdscore
