#include "cdscore/report/agreement_report.h"

#include "cdscore/report/evaluation_report.h"

namespace cdscore {

Table KappaTable(const Json& pairs) {
  Table table{{"a", "b", "kappa_regular", "kappa_listwise", "kappa_gwet", "detection_f1",
               "class_agreement"}};
  for (const Json& pair : pairs) {
    std::vector<Json>& row = table.rows.emplace_back();
    for (const std::string& column : table.columns) {
      const std::string word = TextAt(pair, "/landis_koch/" + column);
      row.push_back(word.empty() ? pair.at(column) : Json(Display(pair.at(column)) + " " + word));
    }
  }
  return table;
}

Table RaterCountTable(const Json& agreement) {
  Table table{{"rater", "class", "cells", "relative_difference", "lower_quartile", "median",
               "upper_quartile"}};
  for (const Json& rater : agreement.at("raters")) {
    for (const auto& [name, counts] : rater.at("counts").items()) {
      std::vector<Json>& row = table.rows.emplace_back(std::vector<Json>{rater.at("name"), name});
      for (const Json& figure : counts) row.push_back(figure);
    }
  }
  return table;
}

std::string AgreementProtocolText(const Json& protocol) {
  return Format(
      "Protocol: {} images, pooled. {} Regular kappa treats a missed cell as a fourth class; "
      "listwise and Gwet's kappa take the cells that both marked. Words are Landis and Koch's.",
      Display(protocol.at("images")), MatchingText(protocol));
}

Page AgreementReport(const Json& agreement) {
  Page page("Agreement between raters", AgreementProtocolText(agreement.at("protocol")));
  page.AddTable(KappaTable(agreement.at("pairs")));
  page.Heading("Against the consensus");
  page.Paragraph(Format(
      "The consensus has {} cells. On {} the raters drew; those are left out of the kappas. Each "
      "rater helped to make it, so these figures flatter.",
      Display(At(agreement, "/consensus/cells")), Display(At(agreement, "/consensus/diverse"))));
  page.AddTable(KappaTable(agreement.at("against_consensus")));
  page.Heading("Counts");
  page.Paragraph(
      "A rater's count less the mean of all raters, over that mean: pooled, and its quartiles over "
      "the images.");
  page.AddTable(RaterCountTable(agreement));
  for (const Json& pair : agreement.at("pairs")) {
    page.Heading(Format("{} and {}", TextAt(pair, "/a"), TextAt(pair, "/b")));
    page.AddTable(
        ConfusionTable(pair.at("table"), TextAt(pair, "/a") + " \\ " + TextAt(pair, "/b")));
  }
  return page;
}

}  // namespace cdscore
