#include "cdscore/result/score_files.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "cdscore/core/format.h"
#include "cdscore/result/curve_file.h"
#include "cdscore/result/file_names.h"

namespace cdscore {
namespace {

Json RegionRecord(const std::optional<RegionTotals>& totals, const Measure& measure) {
  Json record = measure.Columns(totals);
  if (!measure.counted) return record;
  const RegionTotals known = totals.value_or(RegionTotals());
  record[measure.amount + "_share"] = OrNull(ScoredShare(known, measure.classes));
  record[measure.amount + "_to_tumor"] = OrNull(ScoredPerTumorCell(known, measure.classes));
  if (known.StainOfAll().called > 0) record.update(StainRecord(known, measure.classes));
  return record;
}

Json CellScoresRecord(const Scores& scores, const Measure& measure) {
  const CellScores& cells = scores.cells;
  const TumorDistances& distances = cells.nearest_tumor_cell;
  Json record = {{"excluded_area_mm2", cells.excluded_area_mm2},
                 {"nearest_tumor_cell",
                  {{"median_um", OrNull(distances.median)},
                   {"lower_quartile_um", OrNull(distances.lower_quartile)},
                   {"upper_quartile_um", OrNull(distances.upper_quartile)},
                   {"share_within_20_um", OrNull(distances.share_within_20_um)}}},
                 {"hotspots", Json::array()},
                 {"phenotypes", Json::object()}};
  for (const Hotspot& hotspot : cells.hotspots) {
    Json entry = {
        {"x", hotspot.centre.x}, {"y", hotspot.centre.y}, {"radius_um", kHotspotRadius.value}};
    entry.update(RegionRecord(hotspot.totals, measure));
    record["hotspots"].push_back(entry);
  }
  for (const auto& [preset, phenotype] : cells.phenotypes) {
    record["phenotypes"][preset.name] = {{"phenotype", OrNull(phenotype)},
                                         {"inflamed_core_per_mm2", preset.inflamed_core},
                                         {"excluded_margin_per_mm2", preset.excluded_margin},
                                         {"source", preset.source}};
  }
  return record;
}

Json PieceRow(int number, const StandardRegions& regions, const Measure& measure) {
  std::vector<Measure> measures = measure.Further();
  measures.insert(measures.begin(), measure);
  Json row = {{"piece", number}};
  row.update(measure.Columns(regions.tissue));
  for (const auto& [label, region] : std::span(kTumorRegions).first<3>()) {
    const std::string name = label;
    const std::optional<RegionTotals>& totals = regions.*region;
    row[name + "_area_mm2"] = totals ? Json(totals->area_mm2) : Json();
    for (const Measure& one : measures) {
      row[Format("{}_{}", name, one.amount)] = one.AmountOf(totals);
      row[Format("{}_{}", name, one.ratio)] = OrNull(one.RatioOf(totals));
    }
  }
  return row;
}

Table PieceTable(const Scores& scores, const Measure& measure) {
  std::vector<Json> rows;
  for (const auto& [number, regions] : scores.pieces)
    rows.push_back(PieceRow(number, regions, measure));
  return TableOf(rows, PieceRow(0, {}, measure));
}

}  // namespace

Figure ScoredShare(const RegionTotals& totals, const ClassSet& classes) {
  if (classes.Classes().size() < 2) return std::nullopt;
  const int64_t all = std::reduce(totals.counts.begin(), totals.counts.end());
  return Ratio(static_cast<double>(totals.Count(classes.Scored())), static_cast<double>(all));
}

Figure ScoredPerTumorCell(const RegionTotals& totals, const ClassSet& classes) {
  return Ratio(static_cast<double>(totals.Count(classes.Scored())),
               static_cast<double>(totals.Count(CellClass::kTumor)));
}

Json ScoresRecord(const Scores& scores, const Measure& measure) {
  Json record;
  for (const auto& [name, totals] : scores.AllRegions())
    record["regions"][name] = RegionRecord(totals, measure);
  record["front_length_um"] = OrNull(scores.front_length_um);
  record["warnings"] = scores.warnings;
  record["held_for_outlines"] = scores.held;
  record["curve_peak"] = nullptr;
  if (scores.peak) {
    const std::string under_peak =
        measure.counted ? measure.amount + "_per_mm_of_front" : "percent_mm_under_peak";
    record["curve_peak"] = {{"distance_um", scores.peak->distance.value},
                            {measure.ratio, scores.peak->density},
                            {under_peak, scores.peak->area_under}};
  }
  if (measure.counted) record.update(CellScoresRecord(scores, measure));
  return record;
}

std::optional<RegionTotals> RegionTotalsOf(const Json& columns, const Measure& measure) {
  if (columns.at("area_mm2").is_null()) return std::nullopt;
  RegionTotals totals{columns.at("area_mm2")};
  if (!measure.counted) {
    totals.positive_mm2 = columns.at(measure.amount);
    totals.denominator_mm2 = columns.at(measure.area);
    return totals;
  }
  for (const CellClass type : measure.classes.Classes())
    totals.counts[Index(type)] = columns.at(measure.classes.Name(type));
  ReadStains(columns, measure.classes, totals);
  return totals;
}

ScoreTotals ScoreTotalsOf(const Json& record, const Measure& measure) {
  ScoreTotals totals{.front_length_um = NumberAt(record, "/front_length_um"),
                     .warnings = record.at("warnings"),
                     .held = record.value("held_for_outlines", std::vector<std::string>())};
  totals.regions.tissue =
      RegionTotalsOf(record.at("regions").at("tissue"), measure).value_or(RegionTotals());
  for (const auto& [name, columns] : record.at("regions").items()) {
    const std::optional<RegionTotals> region = RegionTotalsOf(columns, measure);
    const auto* standard =
        std::ranges::find_if(kTumorRegions, [&](const auto& entry) { return name == entry.first; });
    if (standard != kTumorRegions.end()) {
      totals.regions.*standard->second = region;
    } else if (region && name != "tissue") {
      totals.named.emplace_back(name, *region);
    }
  }
  return totals;
}

StoredScores ReadScores(const fs::path& folder, const Measure& measure) {
  const Json record = ReadRecord(folder / kScoresFile);
  try {
    return {ScoreTotalsOf(record, measure), RecordIndex::Of(record)};
  } catch (const Json::exception&) {
    throw Error(folder / kScoresFile, "is damaged; score the slide again");
  }
}

Json StainRecord(const RegionTotals& totals, const ClassSet& classes) {
  Json record;
  const auto add = [&](const std::string& name, const StainTotals& stain) {
    record["positive_percent"][name] = OrNull(stain.Percent());
    record["h_score"][name] = OrNull(stain.HScore());
    record["stain_counts"][name] = {{"called", stain.called},
                                    {"positive", stain.positive},
                                    {"graded", stain.graded},
                                    {"intensity_sum", stain.intensity}};
  };
  add("all", totals.StainOfAll());
  for (const CellClass type : classes.Classes())
    add(classes.Name(type), totals.stains[Index(type)]);
  return record;
}

void ReadStains(const Json& record, const ClassSet& classes, RegionTotals& totals) {
  if (!record.contains("stain_counts")) return;
  for (const CellClass type : classes.Classes()) {
    const Json& counts = record.at("stain_counts").at(classes.Name(type));
    totals.stains[Index(type)] = {counts.at("called"), counts.at("positive"), counts.at("graded"),
                                  counts.at("intensity_sum")};
  }
}

Table PositivityTable(const ScoreTotals& scores, const ClassSet& classes) {
  Table table{{"region", "class", "cells", "positive", "positive_percent", "h_score"}};
  for (const auto& [region, totals] : scores.AllRegions()) {
    if (!totals || scores.regions.tissue.StainOfAll().called == 0) continue;
    const auto add = [&](const std::string& name, const StainTotals& stain) {
      table.rows.push_back({region, name, stain.called, stain.positive, OrNull(stain.Percent()),
                            OrNull(stain.HScore())});
    };
    add("all", totals->StainOfAll());
    for (const CellClass type : classes.Classes())
      add(classes.Name(type), totals->stains[Index(type)]);
  }
  return table;
}

Table RegionTable(const Scores& scores, const Measure& measure) {
  std::vector<Json> rows;
  for (const auto& [name, totals] : scores.AllRegions()) {
    Json row = {{"region", name}};
    row.update(measure.Columns(totals));
    rows.push_back(row);
  }
  return TableOf(rows);
}

void WriteScoreTables(const Scores& scores, const Measure& measure, ResultFolder& folder) {
  folder.Write("regions.csv", ToCsv(RegionTable(scores, measure)));
  if (measure.counted) folder.Write("pieces.csv", ToCsv(PieceTable(scores, measure)));
  if (const Table positivity = PositivityTable(scores, measure.classes); !positivity.rows.empty())
    folder.Write("positivity.csv", ToCsv(positivity));
  folder.Write(kCurveFile, ToCsv(CurveTable(scores.curve, measure)));
}

}  // namespace cdscore
