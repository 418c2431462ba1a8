#include "cdscore/result/agreement_result.h"

#include "cdscore/metrics/agreement.h"

namespace cdscore {
namespace {

Json PairRecord(const RaterPair& pair, const ClassSet& classes) {
  Json record = {{"a", pair.a}, {"b", pair.b}};
  Json words;
  for (const auto& [name, kappa] : NamedKappas(pair.table)) {
    record[name] = OrNull(kappa);
    words[name] = kappa ? Json(LandisKochWord(*kappa)) : Json();
  }
  record.update({{"landis_koch", words},
                 {"detection_f1", OrNull(pair.table.Detection().F1())},
                 {"class_agreement", OrNull(pair.table.ClassAgreement())},
                 {"table", ConfusionRecord(pair.table, classes)}});
  return record;
}

}  // namespace

std::array<std::pair<const char*, Figure>, 3> NamedKappas(const Confusion& table) {
  const Kappas kappas = KappasOf(table);
  return {{{"kappa_regular", kappas.regular},
           {"kappa_listwise", kappas.listwise},
           {"kappa_gwet", kappas.gwet}}};
}

Json RelativeCountRecord(const RelativeCount& count) {
  const auto [lower, median, upper] = count.quartiles;
  return {{"cells", count.cells},
          {"relative_difference", OrNull(count.pooled_difference)},
          {"lower_quartile", OrNull(lower)},
          {"median", OrNull(median)},
          {"upper_quartile", OrNull(upper)}};
}

Json AgreementRecord(const AgreementResult& agreement) {
  const ClassSet& classes = agreement.classes;
  Json record;
  for (const RaterPair& pair : agreement.pairs)
    record["pairs"].push_back(PairRecord(pair, classes));
  for (const RaterPair& pair : agreement.against_consensus)
    record["against_consensus"].push_back(PairRecord(pair, classes));
  for (const RaterCounts& rater : agreement.raters) {
    Json entry = {{"name", rater.name}};
    for (const auto& [type, count] : rater.classes)
      entry["counts"][classes.Name(type)] = RelativeCountRecord(count);
    record["raters"].push_back(entry);
  }
  record["consensus"] = {{"cells", agreement.consensus_cells},
                         {"diverse", agreement.diverse_cells}};
  record["protocol"] = {{"radius_um", agreement.matching.radius.value},
                        {"matching", agreement.matching.rule},
                        {"images", agreement.images},
                        {"within_fields", agreement.matching.within_fields}};
  return record;
}

}  // namespace cdscore
