#include "cdscore/batch/patients.h"

#include <array>

#include "cdscore/core/text.h"

#include <algorithm>
#include <cmath>

namespace cdscore {
namespace {

// The last has no part in the score.
constexpr std::array kRegions = {"core", "margin", "tissue"};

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
                         const Measure& measure, double min_area_mm2)
    : measure_(measure), min_area_mm2_(min_area_mm2) {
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
    if (At(states[i].summary, "/model/sha256") != At(states[first].summary, "/model/sha256")) {
      throw Error(row.slide,
                  Format("was scored with another model than {}, so they cannot be pooled; give "
                         "them different markers (HE for H&E), or exclude one",
                         manifest.rows[first].slide_text));
    }
  }
}

void PatientPool::Add(Patient& patient, const std::string& marker, const CohortRow& row,
                      const SlideState& state) const {
  if (state.status != SlideStatus::kDone) {
    patient.flags.push_back(Name(state.status) + ": " + row.slide_text);
    if (state.status != SlideStatus::kExcluded) patient.markers[marker].unfinished = true;
    return;
  }
  if (!At(state.summary, "/held").empty()) patient.flags.push_back("accepted: " + row.slide_text);
  if (!At(state.summary, "/warnings").empty() || !At(state.scores, "/warnings").empty())
    patient.flags.push_back("warnings: " + row.slide_text);
  if (At(state.scores, "/regions/tumor/area_mm2").is_null())
    patient.flags.push_back("no tumor outline: " + row.slide_text);
  for (const std::string region : kRegions) {
    const Json& figures = At(state.scores, "/regions/" + region);
    const std::optional<double> area = NumberAt(figures, std::string("/") + measure_.area);
    if (!area) continue;
    Pooled& pooled = patient.markers[marker].regions[region];
    pooled.area_mm2 += *area;
    pooled.amount += NumberAt(figures, std::string("/") + measure_.amount).value_or(0);
  }
}

const PatientPool::Pooled* PatientPool::Find(const Patient& patient, const std::string& marker,
                                             const std::string& region) {
  const auto stained = patient.markers.find(marker);
  if (stained == patient.markers.end() || stained->second.unfinished) return nullptr;
  const auto pooled = stained->second.regions.find(region);
  return pooled == stained->second.regions.end() ? nullptr : &pooled->second;
}

std::optional<double> PatientPool::Density(const Pooled* pooled) const {
  if (pooled == nullptr || pooled->area_mm2 < min_area_mm2_ || pooled->area_mm2 == 0)
    return std::nullopt;
  // Rounded as the table shows it, so that densities which look equal are a tie.
  return std::round(1e6 * measure_.scale * pooled->amount / pooled->area_mm2) / 1e6;
}

Distribution PatientPool::OwnDistribution() const {
  Distribution distribution;
  for (const std::string& marker : markers_) {
    for (const char* region : kRegions) {
      std::vector<double>& values = distribution[marker][region];
      for (const Patient& patient : patients_) {
        if (const std::optional<double> density = Density(Find(patient, marker, region)))
          values.push_back(*density);
      }
      std::ranges::sort(values);
    }
  }
  return distribution;
}

Table PatientPool::ToTable(const Distribution& reference) const {
  Table table{{"patient"}};
  for (const std::string& marker : markers_) {
    for (const char* region : kRegions) {
      for (const char* figure :
           {measure_.amount, measure_.area, measure_.short_ratio, "percentile"})
        table.columns.push_back(marker + "_" + region + "_" + figure);
    }
  }
  table.columns.insert(table.columns.end(), {"score", "group", "flags"});
  for (const Patient& patient : patients_) {
    std::vector<Json>& row = table.rows.emplace_back(1, patient.name);
    std::vector<std::string> flags = patient.flags;
    double sum = 0;
    size_t parts = 0;
    for (const std::string& marker : markers_) {
      for (const char* region : kRegions) {
        const Pooled* pooled = Find(patient, marker, region);
        const std::optional<double> density = Density(pooled);
        const std::vector<double>& sorted = reference.at(marker).at(region);
        const auto percentile = density && !sorted.empty()
                                    ? std::optional(MidRankPercentile(sorted, *density))
                                    : std::nullopt;
        row.insert(row.end(), {pooled != nullptr ? Json(pooled->amount) : Json(),
                               pooled != nullptr ? Json(pooled->area_mm2) : Json(), OrNull(density),
                               OrNull(percentile)});
        if (region == kRegions.back()) continue;
        sum += percentile.value_or(0);
        parts += percentile ? 1 : 0;
        if (!patient.markers.contains(marker)) AddOnce(flags, "no slide of " + marker);
        if (pooled != nullptr && !density)
          flags.push_back(Format("too small: {} {}", marker, region));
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
