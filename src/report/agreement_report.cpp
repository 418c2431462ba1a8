#include "cdscore/report/agreement_report.h"

#include "cdscore/core/format.h"
#include "cdscore/metrics/agreement.h"
#include "cdscore/report/evaluation_report.h"

namespace cdscore {
namespace {

Table RaterCountTable(const AgreementResult& agreement) {
  std::vector<Json> rows;
  for (const RaterCounts& rater : agreement.raters) {
    for (const auto& [type, count] : rater.classes) {
      Json row = {{"rater", rater.name}, {"class", agreement.classes.Name(type)}};
      row.update(RelativeCountRecord(count));
      rows.push_back(row);
    }
  }
  return TableOf(rows);
}

}  // namespace

Table KappaTable(const std::vector<RaterPair>& pairs) {
  std::vector<Json> rows;
  for (const auto& [a, b, table] : pairs) {
    Json row = {{"a", a}, {"b", b}};
    for (const auto& [name, kappa] : NamedKappas(table))
      row[name] = kappa ? Json(Format("{} {}", Display(*kappa), LandisKochWord(*kappa))) : Json();
    row["detection_f1"] = OrNull(table.Detection().F1());
    row["class_agreement"] = OrNull(table.ClassAgreement());
    rows.push_back(row);
  }
  return TableOf(rows);
}

std::string ProtocolText(const AgreementResult& agreement) {
  return Format(
      "Protocol: {} images, pooled. {} Regular kappa treats a missed cell as a fourth class; "
      "listwise and Gwet's kappa take the cells that both marked. Words are Landis and Koch's.",
      Display(agreement.images), MatchingText(agreement.matching));
}

Page AgreementReport(const AgreementResult& agreement) {
  Page page("Agreement between raters", ProtocolText(agreement));
  page.AddTable(KappaTable(agreement.pairs));
  page.Heading("Against the consensus");
  page.Paragraph(
      Format("The consensus has {} cells. On {} the raters drew; those are left out of the kappas. "
             "Each rater helped to make it, so these figures flatter.",
             Display(agreement.consensus_cells), Display(agreement.diverse_cells)));
  page.AddTable(KappaTable(agreement.against_consensus));
  page.Heading("Counts");
  page.Paragraph(
      "A rater's count less the mean of all raters, over that mean: pooled, and its quartiles over "
      "the images.");
  page.AddTable(RaterCountTable(agreement));
  for (const auto& [a, b, table] : agreement.pairs) {
    page.Heading(Format("{} and {}", a, b));
    page.AddTable(ConfusionTable(table, agreement.classes, Format("{} \\ {}", a, b)));
  }
  return page;
}

}  // namespace cdscore
