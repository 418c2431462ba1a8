#include "cdscore/cohort/patients.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// The last has no part in the score.
constexpr std::array kRegions = {"core", "margin", "tissue"};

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
                         Measure measure, double min_area_mm2)
    : measure_(std::move(measure)), min_area_mm2_(min_area_mm2) {
  std::map<std::string, size_t> index_of;
  std::map<std::string, size_t> first_done;
  for (size_t i = 0; i < states.size(); ++i) {
    const CohortRow& row = manifest.rows[i];
    const std::string marker = MarkerLabel(row);
    const auto [entry, is_new] = index_of.emplace(row.patient, patients_.size());
    if (is_new) patients_.push_back({row.patient});
    if (row.exclude.empty()) AddOnce(markers_, marker);
    Add(patients_[entry->second], marker, row, states[i]);
    if (states[i].status != SlideStatus::kDone) continue;
    const size_t first = first_done.emplace(marker, i).first->second;
    if (ModelHash(states[i]) != ModelHash(states[first])) {
      throw Error(row.slide,
                  Format("was scored with another model than {}, so they cannot be pooled; give "
                         "them different markers (HE for H&E), or exclude one",
                         manifest.rows[first].slide_text));
    }
  }
}

void PatientPool::Add(Patient& patient, const std::string& marker, const CohortRow& row,
                      const SlideState& state) {
  for (const std::string& flag : state.flags)
    patient.flags.push_back(Format("{}: {}", row.slide_text, flag));
  if (state.status != SlideStatus::kDone) {
    patient.flags.push_back(Name(state.status) + ": " + row.slide_text);
    if (state.status != SlideStatus::kExcluded) patient.markers[marker].unfinished = true;
    return;
  }
  const StandardRegions& regions = state.scores.regions;
  if (!state.summary.held.empty()) patient.flags.push_back("accepted: " + row.slide_text);
  if (state.Warnings().size() > state.flags.size())
    patient.flags.push_back("warnings: " + row.slide_text);
  if (!regions.tumor) patient.flags.push_back("no tumor outline: " + row.slide_text);
  const std::array<std::optional<RegionTotals>, kRegions.size()> totals = {
      regions.core, regions.margin, regions.tissue};
  for (size_t i = 0; const std::optional<RegionTotals>& one : totals) {
    if (one) patient.markers[marker].regions[kRegions.at(i)] += *one;
    ++i;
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
    for (const char* region : kRegions) {
      std::vector<double>& values = distribution[marker][region];
      for (const Patient& patient : patients_) {
        if (const std::optional<double> density = Density(Find(patient, marker, region), measure_))
          values.push_back(*density);
      }
      std::ranges::sort(values);
    }
  }
  return distribution;
}

std::vector<std::string> PatientPool::ColumnNames() const {
  std::vector<std::string> figures = {measure_.amount, measure_.area, measure_.short_ratio,
                                      "percentile"};
  for (const Measure& further : measure_.Further())
    figures.insert(figures.end(), {further.amount, further.ratio});
  std::vector<std::string> names = {"patient"};
  for (const std::string& marker : markers_) {
    for (const char* region : kRegions) {
      for (const std::string& figure : figures)
        names.push_back(Format("{}_{}_{}", marker, region, figure));
    }
  }
  names.insert(names.end(), {"score", "group", "flags"});
  return names;
}

Table PatientPool::ToTable(const Distribution& reference) const {
  Table table{ColumnNames()};
  for (const Patient& patient : patients_) {
    std::vector<Json>& row = table.rows.emplace_back(1, patient.name);
    std::vector<std::string> flags = patient.flags;
    double sum = 0;
    size_t parts = 0;
    for (const std::string& marker : markers_) {
      for (const char* region : kRegions) {
        const std::optional<RegionTotals> pooled = Find(patient, marker, region);
        const std::optional<double> density = Density(pooled, measure_);
        const std::vector<double>& sorted = reference.at(marker).at(region);
        const auto percentile = density && !sorted.empty()
                                    ? std::optional(MidRankPercentile(sorted, *density))
                                    : std::nullopt;
        row.insert(row.end(),
                   {measure_.AmountOf(pooled), pooled ? Json(measure_.AreaOf(*pooled)) : Json(),
                    OrNull(density), OrNull(percentile)});
        for (const Measure& further : measure_.Further())
          row.insert(row.end(), {further.AmountOf(pooled), OrNull(Density(pooled, further))});
        if (region == kRegions.back()) continue;
        sum += percentile.value_or(0);
        parts += percentile ? 1 : 0;
        if (!patient.markers.contains(marker)) AddOnce(flags, "no slide of " + marker);
        if (pooled && !density) flags.push_back(Format("too small: {} {}", marker, region));
      }
    }
    const bool whole = parts > 0 && parts == 2 * markers_.size();
    const double score = sum / static_cast<double>(std::max<size_t>(parts, 1));
    row.insert(row.end(), {whole ? Json(score) : Json(), whole ? Json(ScoreGroup(score)) : Json(),
                           Join(flags, " | ")});
  }
  return table;
}

}  // namespace cdscore
