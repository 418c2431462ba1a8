#include "cdscore/result/baseline.h"

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

constexpr std::string_view kCountError = "counts.mae";

std::vector<std::string> WatchedFigures(const Json& baseline) {
  std::vector<std::string> names = {"detection.precision",
                                    "detection.recall",
                                    "detection.f1",
                                    "map",
                                    "map_fine",
                                    "mean_class_f1",
                                    "class_agreement",
                                    "tumor_other_agreement",
                                    "counts.qwk",
                                    "counts.lin",
                                    "counts.pearson",
                                    "counts.spearman",
                                    "marks.sensitivity",
                                    "marks.specificity",
                                    "percent.lin",
                                    "dice.object",
                                    "dice.pixel",
                                    "dice.per_image",
                                    "dice.per_node",
                                    "scored.balanced_accuracy",
                                    "auc",
                                    "positive.f1",
                                    "negative.f1",
                                    "pixels.accuracy",
                                    std::string(kCountError)};
  for (const auto& [name, figures] : At(baseline, "/classes").items()) {
    for (const char* figure : {"precision", "recall", "f1", "ap", "ap_fine"})
      names.push_back(Format("classes.{}.{}", name, figure));
  }
  return names;
}

}  // namespace

Baseline::Baseline(const fs::path& path, const EvaluationProtocol& protocol, ResultKind kind) {
  Json now = {{"split", OrNull(protocol.split)}};
  if (kind == ResultKind::kCells)
    now.update(
        {{"radius_um", protocol.matching.radius.value}, {"matching", protocol.matching.rule}});
  const Json baseline = ParseJson(ReadText(path), path);
  for (const char* key : {"/radius_um", "/matching", "/split"}) {
    const Json& then = At(At(baseline, "/protocol"), key);
    if (!then.is_null() && then != At(now, key)) {
      throw Error(path, Format("was measured with {} {}; use the same, or make a new baseline",
                               std::string(key + 1), Dump(then, -1)));
    }
  }
  for (const std::string& name : WatchedFigures(baseline)) {
    if (const std::optional<double> value = NumberAt(baseline, "/" + ReplaceAll(name, ".", "/")))
      figures_.emplace_back(name, *value);
  }
  if (figures_.empty())
    throw Error(path, "holds no figure to compare; give an earlier metrics.json");
}

std::vector<std::string> Baseline::Shortfalls(const NamedFigures& figures, double tolerance) const {
  std::vector<std::string> lines;
  for (const auto& [name, then] : figures_) {
    const std::optional<double> now = ValueOf(figures, name);
    const double loss = name == kCountError ? (now.value_or(0) - then) / std::max(then, 1.0)
                                            : then - now.value_or(0);
    if (now && loss <= tolerance + 1e-12) continue;
    lines.push_back(Format("{} is {} against {}", name, now ? FormatNumber(*now, 4) : "undefined",
                           FormatNumber(then, 4)));
  }
  return lines;
}

}  // namespace cdscore
