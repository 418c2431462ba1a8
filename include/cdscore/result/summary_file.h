#pragma once

#include "cdscore/result/slide_result.h"

namespace cdscore {

// The figures of summary.json.
Json SummaryRecord(const SlideSummary& summary);

// A row of node-measures.csv, less its slide.
Json NodeRecord(int number, const Node& node);
// The figures that nodes.csv has of a slide. Without detections they are null.
Json NodeColumns(const NodeDetections* detections);

// Throws a JSON exception, or an Error that names no file, if the record is damaged.
SlideSummary SummaryOf(const Json& stored);

}  // namespace cdscore
