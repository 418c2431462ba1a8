#pragma once

#include <optional>

#include "cdscore/core/class_set.h"
#include "cdscore/io/result_folder.h"
#include "cdscore/io/table.h"
#include "cdscore/result/measure.h"
#include "cdscore/spatial/scores.h"

namespace cdscore {

// The figures of scores.json, and of a summary of area.
Json ScoresRecord(const Scores& scores, const Measure& measure);
// From either. Throws a JSON exception if it is damaged.
ScoreTotals ScoreTotalsOf(const Json& record, const Measure& measure);

// Of a row of regions.csv or of pieces, as a record has it. Nothing if it is empty.
std::optional<RegionTotals> RegionTotalsOf(const Json& columns, const Measure& measure);

// The percent positive, the H-score and their counts, by class and of all cells.
Json StainRecord(const RegionTotals& totals, const ClassSet& classes);
// Sets those counts from such a record, if it has them.
void ReadStains(const Json& record, const ClassSet& classes, RegionTotals& totals);
// positivity.csv. It has no rows unless the cells were called.
Table PositivityTable(const ScoreTotals& scores, const ClassSet& classes);

Table RegionTable(const Scores& scores, const Measure& measure);

// regions.csv and curve.csv, and for cells pieces.csv and positivity.csv.
void WriteScoreTables(const Scores& scores, const Measure& measure, ResultFolder& folder);

struct StoredScores : ScoreTotals {
  RecordIndex index;
};

// scores.json in a slide's folder.
StoredScores ReadScores(const fs::path& folder, const Measure& measure);

// The share of all cells that are of the scored class, and their number for each tumor cell.
Figure ScoredShare(const RegionTotals& totals, const ClassSet& classes);
Figure ScoredPerTumorCell(const RegionTotals& totals, const ClassSet& classes);

}  // namespace cdscore
