#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/cohort/manifest.h"
#include "cdscore/io/table.h"
#include "cdscore/metrics/tally.h"
#include "cdscore/result/cohort_files.h"
#include "cdscore/result/measure.h"
#include "cdscore/result/slide_status.h"

namespace cdscore {

// The share of `sorted` below `value`, with ties counting half, from 0 to 100.
double MidRankPercentile(const std::vector<double>& sorted, double value);

// "low" up to 25, "intermediate" up to 70, then "high".
std::string ScoreGroup(double score);

// Pools each patient's slides of one marker, as total amount over total area.
class PatientPool {
 public:
  // A region under `min_area_mm2` has no density. The score is of `score_markers`; without any, of
  // CD3 and CD8 or, failing those, of all but H&E. Throws if one marker's slides were scored with
  // different models.
  PatientPool(const Manifest& manifest, const std::vector<SlideState>& states, Measure measure,
              double min_area_mm2, const std::vector<std::string>& score_markers = {});

  const std::vector<std::string>& ScoreMarkers() const { return score_markers_; }
  Distribution OwnDistribution() const;

  // patients.csv. The score is the mean of the percentiles of each of its markers in core and
  // margin.
  Table ToTable(const Distribution& reference) const;
  // measurements.csv: a row for each patient or slide, marker and region.
  Table ToLongTable() const;

 private:
  struct Stained {
    std::map<std::string, RegionTotals> regions;
    bool unfinished = false;
  };

  struct Patient {
    std::string name;
    std::map<std::string, Stained> markers;
    std::vector<std::string> flags;
    std::vector<size_t> rows;  // of the manifest
  };

  void Add(Patient& patient, size_t row_index);
  // Its first spelling in the cohort.
  const std::string& RegionNamed(const std::string& name);
  void ChooseScoreMarkers(const std::vector<std::string>& wanted);
  // Nothing if a slide of that marker is unfinished or held, or none has the region.
  static std::optional<RegionTotals> Find(const Patient& patient, const std::string& marker,
                                          const std::string& region);
  Figure Density(const std::optional<RegionTotals>& pooled, const Measure& measure) const;
  Figure Percentile(const Patient& patient, const std::string& marker, const std::string& region,
                    const Distribution& reference) const;
  Json Figures(const std::optional<RegionTotals>& pooled) const;
  void AddScore(Json& row, const Patient& patient, const Distribution& reference) const;
  void AddRatios(Json& row, const Patient& patient) const;
  // The manifest's further columns; values that differ between the patient's slides are all given.
  Json ClinicalColumns(const Patient& patient) const;

  const Manifest& manifest_;
  const std::vector<SlideState>& states_;
  Measure measure_;
  double min_area_mm2_;
  std::vector<std::string> markers_;
  std::vector<std::string> score_markers_;
  std::vector<std::string> regions_;
  std::vector<Patient> patients_;
};

// What stands for a row's marker in column names.
std::string MarkerLabel(const CohortRow& row);

}  // namespace cdscore
