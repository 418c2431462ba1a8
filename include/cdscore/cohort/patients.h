#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/cohort/manifest.h"
#include "cdscore/io/table.h"
#include "cdscore/result/cohort_files.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// The share of `sorted` below `value`, with ties counting half, from 0 to 100.
double MidRankPercentile(const std::vector<double>& sorted, double value);

// "low" up to 25, "intermediate" up to 70, then "high".
std::string ScoreGroup(double score);

// Pools each patient's slides of one marker, as total amount over total area.
class PatientPool {
 public:
  // A region under `min_area_mm2` has no density. Throws if one marker's slides were scored with
  // different models.
  PatientPool(const Manifest& manifest, const std::vector<SlideState>& states, Measure measure,
              double min_area_mm2);

  Distribution OwnDistribution() const;
  // patients.csv. The score is the mean of the percentiles of each marker in core and margin.
  // `reference` must have exactly this cohort's markers.
  Table ToTable(const Distribution& reference) const;

 private:
  struct Stained {
    std::map<std::string, RegionTotals> regions;
    bool unfinished = false;
  };
  struct Patient {
    std::string name;
    std::map<std::string, Stained> markers;
    std::vector<std::string> flags;
  };

  static void Add(Patient& patient, const std::string& marker, const CohortRow& row,
                  const SlideState& state);
  // Nothing if a slide of that marker is unfinished or held, or none has the region.
  static std::optional<RegionTotals> Find(const Patient& patient, const std::string& marker,
                                          const std::string& region);
  Figure Density(const std::optional<RegionTotals>& pooled, const Measure& measure) const;
  std::vector<std::string> ColumnNames() const;

  Measure measure_;
  double min_area_mm2_;
  std::vector<std::string> markers_;
  std::vector<Patient> patients_;
};

// What stands for a row's marker in column names.
std::string MarkerLabel(const CohortRow& row);

}  // namespace cdscore
