#pragma once

namespace cdscore {

// In a slide's folder.
inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kScoresFile = "scores.json";
inline constexpr const char* kCellsFile = "cells.csv";
inline constexpr const char* kMaskFile = "mask.tif";
inline constexpr const char* kNodesFile = "nodes.geojson";
inline constexpr const char* kCurveFile = "curve.csv";
inline constexpr const char* kOverviewFile = "pictures/overview.jpg";
inline constexpr const char* kReportFile = "report.html";

// In a cohort's folder.
inline constexpr const char* kCohortFile = "cohort.json";
inline constexpr const char* kMergeFile = "merge.json";
inline constexpr const char* kReferenceFile = "reference.json";
inline constexpr const char* kSlideTableFile = "slides.csv";
inline constexpr const char* kPatientTableFile = "patients.csv";
inline constexpr const char* kMeasurementTableFile = "measurements.csv";
inline constexpr const char* kNodeRecordFile = "nodes.json";
inline constexpr const char* kNodeTableFile = "nodes.csv";
inline constexpr const char* kNodeMeasuresFile = "node-measures.csv";

// Of validation and training.
inline constexpr const char* kManifestFile = "manifest.csv";
inline constexpr const char* kMetricsFile = "metrics.json";
inline constexpr const char* kAgreementFile = "agreement.json";
inline constexpr const char* kReviewKeyFile = "key.json";
inline constexpr const char* kTrainingFile = "training.json";
inline constexpr const char* kModelFile = "model.safetensors";

}  // namespace cdscore
