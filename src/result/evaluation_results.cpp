#include "cdscore/result/evaluation_results.h"

#include <set>

namespace cdscore {
namespace {

Json::json_pointer PointerTo(const std::string& name) {
  return Json::json_pointer("/" + ReplaceAll(name, ".", "/"));
}

Json TableRecord(const BinaryTable& table) {
  return {{"tp", table.tp}, {"fp", table.fp}, {"tn", table.tn}, {"fn", table.fn}};
}

Json CellMetricsRecord(const CellMetrics& metrics, const ClassSet& classes) {
  const auto hits_record = [&](const Hits& hits) -> Json {
    if (!metrics.confusion) return {{"tp", nullptr}, {"fp", nullptr}, {"fn", nullptr}};
    return {{"tp", hits.tp}, {"fp", hits.fp}, {"fn", hits.fn}};
  };
  Json record = {{"images", metrics.images}, {"detection", hits_record(metrics.detection.hits)}};
  for (const auto& [type, own] : metrics.classes)
    record["classes"][classes.Name(type)] = hits_record(own.hits);
  for (const NamedFigure& figure : metrics.Rates(classes))
    record[PointerTo(figure.name)] = OrNull(figure.value);
  for (const auto& [type, own] : metrics.classes)
    record["classes"][classes.Name(type)]["best_threshold"] = OrNull(own.best_threshold);
  record["counts"].update({{"images", metrics.counted_images},
                           {"mean_true", OrNull(metrics.mean_true_count)},
                           {"mean_found", OrNull(metrics.mean_found_count)}});
  record["confusion"] = metrics.confusion ? ConfusionRecord(*metrics.confusion, classes) : Json();
  return record;
}

Json BreakdownRecord(const std::vector<NamedCellMetrics>& entries, const ClassSet& classes) {
  Json list;
  for (const auto& [name, metrics, published] : entries) {
    const auto paper_ap = published;
    Json entry = {{"name", name}};
    entry.update(CellMetricsRecord(metrics, classes));
    for (const CellClass type : kBuiltInClasses) {
      if (paper_ap) entry["paper_ap"][classes.Name(type)] = (*paper_ap)[Index(type)];
    }
    list.push_back(std::move(entry));
  }
  return list;
}

std::vector<Json> ImageRows(const MaskEvaluation& evaluation) {
  std::vector<Json> rows;
  for (const MaskOutcome& image : evaluation.images) {
    rows.push_back({{"name", image.name},
                    {"positive_area_percent", image.Percent()},
                    {"marked_percent", OrNull(image.marked_percent)},
                    {"count", OrNull(image.count)},
                    {"sensitivity", OrNull(image.marks.Recall())},
                    {"specificity", OrNull(image.marks.Specificity())},
                    {"object_dice", OrNull(image.overlap.ObjectDice())}});
  }
  return rows;
}

std::vector<Json> ImageRows(const NodeEvaluation& evaluation) {
  std::vector<Json> rows;
  for (const NodeOutcome& slide : evaluation.slides) {
    rows.push_back(
        {{"name", slide.name},
         {"has_node", slide.has_node},
         {"verdict", Name(slide.verdict)},
         {"score", slide.score},
         {"conventional", Name(slide.conventional ? NodeVerdict::kNode : NodeVerdict::kNone)},
         {"dice", OrNull(slide.dice)}});
  }
  return rows;
}

std::vector<Json> PatientRows(const NodeOutcomes& slides) {
  std::vector<Json> rows;
  for (const auto& [name, table] : CallsByPatient(slides)) {
    rows.push_back({{"name", name},
                    {"slides", table.tp + table.fp + table.tn + table.fn},
                    {"sensitivity", OrNull(table.Recall())},
                    {"balanced_accuracy", OrNull(table.BalancedAccuracy())}});
  }
  return rows;
}

Json PatientsRecord(const NodeOutcomes& slides) {
  std::vector<double> sensitivities;
  std::vector<double> accuracies;
  for (const auto& [name, table] : CallsByPatient(slides)) {
    if (const Figure figure = table.Recall()) sensitivities.push_back(*figure);
    if (const Figure figure = table.BalancedAccuracy()) accuracies.push_back(*figure);
  }
  return {{"patients", PatientRows(slides)},
          {"mean_sensitivity", OrNull(Mean(sensitivities))},
          {"mean_balanced_accuracy", OrNull(Mean(accuracies))}};
}

}  // namespace

Json FiguresRecord(const NamedFigures& figures, size_t groups) {
  Json record = Json::object();
  Json intervals;
  for (const auto& [name, value, interval] : figures) {
    record[PointerTo(name)] = OrNull(value);
    if (groups > 1)
      intervals[PointerTo(name)] = interval ? Json{interval->low, interval->high} : Json();
  }
  record["intervals"] = intervals;
  return record;
}

std::vector<std::pair<int, std::string>> ConfusionSlots(const ClassSet& classes) {
  std::vector<std::pair<int, std::string>> slots;
  for (const CellClass type : classes.Columns())
    slots.emplace_back(Index(type), classes.Name(type));
  slots.emplace_back(Confusion::kUnknown, classes.Name(CellClass::kUnknown));
  slots.emplace_back(Confusion::kNone, "none");
  return slots;
}

Json ConfusionRecord(const Confusion& confusion, const ClassSet& classes) {
  const auto slots = ConfusionSlots(classes);
  Json record;
  for (const auto& [row, truth] : slots) {
    for (const auto& [column, found] : slots) record[truth][found] = confusion.counts[row][column];
  }
  return record;
}

int64_t MaskEvaluation::MarksOnBackground() const {
  int64_t sum = 0;
  for (const MaskOutcome& image : images) sum += image.marks_on_background;
  return sum;
}

Json MetricsRecord(const CellEvaluation& evaluation) {
  const ClassSet& classes = evaluation.classes;
  const MatchingRecord& matching = evaluation.protocol.matching;
  std::vector<std::string> complete;
  for (const CellClass type : classes.Columns()) {
    if (evaluation.complete[Index(type)]) complete.push_back(classes.Name(type));
  }
  Json record = CellMetricsRecord(evaluation.total, classes);
  record.update(BasicsRecord(evaluation), /*merge_objects=*/true);
  record["protocol"].update({{"radius_um", matching.radius.value},
                             {"matching", matching.rule},
                             {"within_fields", matching.within_fields},
                             {"complete_classes", complete}});
  record["per_group"] = BreakdownRecord(evaluation.per_group, classes);
  if (!evaluation.per_indication.empty())
    record["per_indication"] = BreakdownRecord(evaluation.per_indication, classes);
  record["per_image"] = BreakdownRecord(evaluation.per_image, classes);
  return record;
}

Json MetricsRecord(const MaskEvaluation& evaluation) {
  BinaryTable marks;
  for (const MaskOutcome& image : evaluation.images) marks += image.marks;
  Json record = BasicsRecord(evaluation);
  record["marks"].update(TableRecord(marks));
  record["marks"]["on_background"] = evaluation.MarksOnBackground();
  record["protocol"].update({{"within_fields", evaluation.protocol.matching.within_fields},
                             {"method", evaluation.method.method},
                             {"denominator", evaluation.method.denominator}});
  record["per_image"] = ImageRows(evaluation);
  return record;
}

Json MetricsRecord(const NodeEvaluation& evaluation) {
  const NodeOutcomes slides = PointersTo(evaluation.slides);
  Json record = BasicsRecord(evaluation);
  for (const auto& [name, table] : Calls(slides)) record[name].update(TableRecord(table));
  record["dice"]["size_quartiles_mm2"] = SizeQuartiles(slides);
  for (const NodeVerdict verdict : kNodeVerdicts) {
    record["verdicts"]["with_node"][Name(verdict)] = CountVerdicts(slides, true, verdict);
    record["verdicts"]["without"][Name(verdict)] = CountVerdicts(slides, false, verdict);
  }
  for (const CalibrationBin& bin : Calibration(slides)) {
    record["calibration"].push_back({{"mean_score", bin.mean_score},
                                     {"share_with_node", bin.share_with_node},
                                     {"slides", bin.slides}});
  }
  record["per_patient"] = PatientsRecord(slides);
  record["per_image"] = ImageRows(evaluation);
  return record;
}

Table BreakdownTable(const std::vector<NamedCellMetrics>& entries, const ClassSet& classes) {
  std::vector<Json> rows;
  std::set<std::string> filled;
  for (const auto& [name, metrics, paper_ap] : entries) {
    Json row = {
        {"name", name}, {"images", metrics.images}, {"detection_f1", OrNull(metrics.detection.f1)}};
    for (const auto& [type, own] : metrics.classes)
      row[classes.Name(type) + "_f1"] = OrNull(own.f1);
    row.update({{"map", OrNull(metrics.map)},
                {"mean_true_count", OrNull(metrics.mean_true_count)},
                {"mean_found_count", OrNull(metrics.mean_found_count)},
                {"count_mae", OrNull(metrics.counts.mae)}});
    for (const auto& [column, value] : row.items()) {
      if (!value.is_null()) filled.insert(column);
    }
    rows.push_back(std::move(row));
  }
  const std::vector<std::string> columns = TableOf(rows).columns;
  for (const std::string& column : columns) {
    if (filled.contains(column)) continue;
    for (Json& row : rows) row.erase(column);
  }
  return TableOf(rows);
}

Table ImageTable(const MaskEvaluation& evaluation) { return TableOf(ImageRows(evaluation)); }

Table ImageTable(const NodeEvaluation& evaluation) { return TableOf(ImageRows(evaluation)); }

Table PatientCallTable(const NodeEvaluation& evaluation) {
  return TableOf(PatientRows(PointersTo(evaluation.slides)));
}

Json BasicsRecord(const EvaluationBasics& evaluation) {
  const EvaluationProtocol& protocol = evaluation.protocol;
  Json record = FiguresRecord(evaluation.figures, protocol.groups);
  record["protocol"] = {{"split", OrNull(protocol.split)},
                        {"images", protocol.images},
                        {"groups", protocol.groups},
                        {"bootstrap_draws", kBootstrapDraws},
                        {"model", protocol.model ? protocol.model->ToJson() : Json()}};
  record["warnings"] = evaluation.warnings;
  return record;
}

}  // namespace cdscore
