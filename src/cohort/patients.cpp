#include "cdscore/cohort/patients.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/metrics/statistics.h"

namespace cdscore {
namespace {

constexpr std::array kScoredRegions = {"core", "margin"};

// Further ones are in measurements.csv alone, so that a name for each outline cannot widen the
// table without end.
constexpr size_t kMaxRegionColumns = 60;

std::string ModelHash(const SlideState& state) {
  return state.summary.model ? state.summary.model->sha256 : "";
}

void AddOnce(std::vector<std::string>& list, const std::string& text) {
  if (std::ranges::count(list, text) == 0) list.push_back(text);
}

}  // namespace

std::string MarkerLabel(const CohortRow& row) { return row.marker.empty() ? "immune" : row.marker; }

double MidRankPercentile(const std::vector<double>& sorted, double value) {
  const auto [first, last] = std::ranges::equal_range(sorted, value);
  return 50.0 * static_cast<double>((first - sorted.begin()) + (last - sorted.begin())) /
         static_cast<double>(sorted.size());
}

std::string ScoreGroup(double score) {
  constexpr double kRounding = 1e-9;
  return score <= 25 + kRounding ? "low" : score <= 70 + kRounding ? "intermediate" : "high";
}

PatientPool::PatientPool(const Manifest& manifest, const std::vector<SlideState>& states,
                         Measure measure, double min_area_mm2,
                         const std::vector<std::string>& score_markers)
    : manifest_(manifest),
      states_(states),
      measure_(std::move(measure)),
      min_area_mm2_(min_area_mm2),
      regions_{"core", "margin", "tissue"} {
  for (const auto& [name, region] : kTumorRegions) RegionNamed(name);
  std::map<std::string, size_t> index_of;
  std::map<std::string, size_t> first_done;
  for (size_t i = 0; i < states.size(); ++i) {
    const CohortRow& row = manifest.rows[i];
    const std::string marker = MarkerLabel(row);
    const auto [entry, is_new] = index_of.emplace(row.patient, patients_.size());
    if (is_new) patients_.push_back({row.patient});
    if (row.exclude.empty()) AddOnce(markers_, marker);
    Add(patients_[entry->second], i);
    if (states[i].status != SlideStatus::kDone) continue;
    const size_t first = first_done.emplace(marker, i).first->second;
    if (ModelHash(states[i]) != ModelHash(states[first])) {
      throw Error(row.slide,
                  Format("was scored with another model than {}, so they cannot be pooled; give "
                         "them different markers (HE for H&E), or exclude one",
                         manifest.rows[first].slide_text));
    }
  }
  ChooseScoreMarkers(score_markers);
}

const std::string& PatientPool::RegionNamed(const std::string& name) {
  const auto known = std::ranges::find(regions_, Lower(name), Lower);
  return known != regions_.end() ? *known : regions_.emplace_back(name);
}

void PatientPool::ChooseScoreMarkers(const std::vector<std::string>& wanted) {
  for (const std::string& name : wanted) {
    const auto marker = std::ranges::find(markers_, MarkerKey(name), MarkerKey);
    if (marker == markers_.end())
      throw UsageError(Format("score_marker: {} is not one of {}", Quoted(name), Join(markers_)));
    AddOnce(score_markers_, *marker);
  }
  const auto take_if = [&](const auto& passes) {
    if (score_markers_.empty())
      std::ranges::copy_if(markers_, back_inserter(score_markers_), passes);
  };
  take_if([](const std::string& marker) {
    return MarkerKey(marker) == "cd3" || MarkerKey(marker) == "cd8";
  });
  take_if([](const std::string& marker) { return !CohortRow{.marker = marker}.IsMarkedHe(); });
  if (score_markers_.empty()) score_markers_ = markers_;
}

void PatientPool::Add(Patient& patient, size_t row_index) {
  const CohortRow& row = manifest_.rows[row_index];
  const SlideState& state = states_[row_index];
  const std::string marker = MarkerLabel(row);
  patient.rows.push_back(row_index);
  const auto flag = [&](const std::string& kind, const std::string& reason) {
    patient.flags.push_back(
        Format("{}: {}{}", kind, row.slide_text, reason.empty() ? "" : Format(" ({})", reason)));
  };
  if (state.status != SlideStatus::kDone) {
    flag(Name(state.status), state.error);
    if (!state.flags.empty()) flag("warnings", Join(state.flags, " "));
    if (state.status != SlideStatus::kExcluded) patient.markers[marker].unfinished = true;
    return;
  }
  if (!state.summary.held.empty()) flag("accepted", Join(state.summary.held, " "));
  if (!state.Warnings().empty()) flag("warnings", Join(state.Warnings(), " "));
  if (!state.scores.regions.tumor) flag("no tumor outline", "");
  for (const auto& [name, totals] : state.scores.AllRegions()) {
    if (totals) patient.markers[marker].regions[RegionNamed(name)] += *totals;
  }
}

std::optional<RegionTotals> PatientPool::Find(const Patient& patient, const std::string& marker,
                                              const std::string& region) {
  const auto stained = patient.markers.find(marker);
  if (stained == patient.markers.end() || stained->second.unfinished) return std::nullopt;
  const auto pooled = stained->second.regions.find(region);
  if (pooled == stained->second.regions.end()) return std::nullopt;
  return pooled->second;
}

Figure PatientPool::Density(const std::optional<RegionTotals>& pooled,
                            const Measure& measure) const {
  const Figure density = measure.RatioOf(pooled);
  if (!pooled || !density || measure.AreaOf(*pooled) < min_area_mm2_) return std::nullopt;
  // Rounded as the table shows it, so that densities which look equal are a tie.
  return std::round(1e6 * *density) / 1e6;
}

Distribution PatientPool::OwnDistribution() const {
  Distribution distribution;
  for (const std::string& marker : markers_) {
    for (const std::string& region : regions_ | std::views::take(kMaxRegionColumns)) {
      std::vector<double>& values = distribution[marker][region];
      for (const Patient& patient : patients_) {
        if (const Figure density = Density(Find(patient, marker, region), measure_))
          values.push_back(*density);
      }
      std::ranges::sort(values);
    }
  }
  return distribution;
}

Figure PatientPool::Percentile(const Patient& patient, const std::string& marker,
                               const std::string& region, const Distribution& reference) const {
  const Figure density = Density(Find(patient, marker, region), measure_);
  if (!density || !reference.contains(marker)) return std::nullopt;
  const std::vector<double>& sorted = reference.at(marker).at(region);
  return sorted.empty() ? Figure() : MidRankPercentile(sorted, *density);
}

Json PatientPool::Figures(const std::optional<RegionTotals>& pooled) const {
  Json figures = {{measure_.amount, measure_.AmountOf(pooled)},
                  {measure_.area, pooled ? Json(measure_.AreaOf(*pooled)) : Json()},
                  {measure_.short_ratio, OrNull(Density(pooled, measure_))},
                  {"percentile", nullptr}};
  for (const Measure& further : measure_.Further()) {
    figures[further.amount] = further.AmountOf(pooled);
    figures[further.ratio] = OrNull(Density(pooled, further));
  }
  if (!measure_.counted) return figures;
  const RegionTotals enough =
      pooled && pooled->area_mm2 >= min_area_mm2_ ? *pooled : RegionTotals();
  const StainTotals& tumor = enough.stains[Index(CellClass::kTumor)];
  figures["positive_percent"] = OrNull(enough.StainOfAll().Percent());
  figures["tumor_cells_positive_percent"] = OrNull(tumor.Percent());
  figures["tumor_cells_h_score"] = OrNull(tumor.HScore());
  return figures;
}

void PatientPool::AddScore(Json& row, const Patient& patient, const Distribution& reference) const {
  std::vector<std::string> flags = patient.flags;
  std::vector<double> percentiles;
  for (const std::string& marker : score_markers_) {
    if (!patient.markers.contains(marker)) flags.push_back("no slide of " + marker);
    for (const char* region : kScoredRegions) {
      const std::optional<RegionTotals> pooled = Find(patient, marker, region);
      if (pooled && !Density(pooled, measure_))
        flags.push_back(Format("too small: {} {}", marker, region));
      if (const Figure percentile = Percentile(patient, marker, region, reference))
        percentiles.push_back(*percentile);
    }
  }
  const Figure score = percentiles.size() == kScoredRegions.size() * score_markers_.size()
                           ? Mean(percentiles)
                           : Figure();
  row["score"] = OrNull(score);
  row["group"] = score ? Json(ScoreGroup(*score)) : Json();
  row["flags"] = Join(flags, " | ");
}

void PatientPool::AddRatios(Json& row, const Patient& patient) const {
  const auto cd8 = std::ranges::find(markers_, "cd8", MarkerKey);
  for (const char* key : {"cd3", "foxp3", "cd4"}) {
    const auto other = std::ranges::find(markers_, key, MarkerKey);
    if (cd8 == markers_.end() || other == markers_.end()) continue;
    for (const std::string& region : regions_ | std::views::take(kMaxRegionColumns)) {
      const Figure above = Density(Find(patient, *cd8, region), measure_);
      const Figure below = Density(Find(patient, *other, region), measure_);
      row[Format("{}_to_{}_{}_ratio", *cd8, *other, region)] =
          OrNull(above && below ? Ratio(*above, *below) : Figure());
    }
  }
}

Json PatientPool::ClinicalColumns(const Patient& patient) const {
  std::map<std::string, std::vector<std::string>> values;
  Json columns;
  for (const size_t row : patient.rows) {
    const Json extras = manifest_.ExtrasOf(manifest_.rows[row]);
    for (const auto& [name, value] : extras.items()) {
      if (const std::string text = value; !text.empty()) AddOnce(values[name], text);
      columns[name] = Join(values[name], " | ");
    }
  }
  return columns;
}

Table PatientPool::ToTable(const Distribution& reference) const {
  std::vector<Json> rows(patients_.size());
  tbb::parallel_for(size_t{0}, rows.size(), [&](size_t i) {
    const Patient& patient = patients_[i];
    Json& row = rows[i];
    row["patient"] = patient.name;
    for (const std::string& marker : markers_) {
      for (const std::string& region : regions_ | std::views::take(kMaxRegionColumns)) {
        Json figures = Figures(Find(patient, marker, region));
        figures["percentile"] = OrNull(Percentile(patient, marker, region, reference));
        for (const auto& [name, value] : figures.items())
          row[Format("{}_{}_{}", marker, region, name)] = value;
      }
    }
    AddScore(row, patient, reference);
    AddRatios(row, patient);
    AddManifestColumns(row, ClinicalColumns(patient));
  });
  return TableOf(rows);
}

Table PatientPool::ToLongTable() const {
  const auto row_of = [&](const Json& subject, const std::string& region,
                          const RegionTotals& totals, const Json& clinical) {
    Json row = subject;
    row["region"] = region;
    row.update(Figures(totals));
    row.erase("percentile");
    AddManifestColumns(row, clinical);
    return row;
  };
  const auto subject_of = [](const std::string& patient, const std::string& slide,
                             const std::string& marker) {
    return Json{{"level", slide.empty() ? "patient" : "slide"},
                {"patient", patient},
                {"slide", slide},
                {"marker", marker}};
  };
  Table table = TableOf({}, row_of(subject_of("", "", ""), "", {}, manifest_.ExtrasOf({})));
  const auto append = [&](const Json& row) {
    table.rows.push_back(TableOf(std::vector<Json>(1, row)).rows[0]);
  };
  for (const Patient& patient : patients_) {
    const Json clinical = ClinicalColumns(patient);
    for (const std::string& marker : markers_) {
      for (const std::string& region : regions_) {
        if (const std::optional<RegionTotals> pooled = Find(patient, marker, region))
          append(row_of(subject_of(patient.name, "", marker), region, *pooled, clinical));
      }
    }
    for (const size_t i : patient.rows) {
      const CohortRow& slide = manifest_.rows[i];
      if (states_[i].status != SlideStatus::kDone) continue;
      for (const auto& [region, totals] : states_[i].scores.AllRegions()) {
        if (totals)
          append(row_of(subject_of(patient.name, slide.slide_text, MarkerLabel(slide)), region,
                        *totals, manifest_.ExtrasOf(slide)));
      }
    }
  }
  return table;
}

}  // namespace cdscore
