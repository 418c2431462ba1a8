#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cdscore/core/cell_table.h"
#include "cdscore/core/marker.h"
#include "cdscore/core/node.h"
#include "cdscore/core/result_kind.h"
#include "cdscore/result/measure.h"
#include "cdscore/result/model_record.h"
#include "cdscore/slide/snapshot.h"
#include "cdscore/spatial/area_tally.h"
#include "cdscore/spatial/scores.h"
#include "cdscore/spatial/tissue_outlines.h"
#include "cdscore/stain/chromogen.h"
#include "cdscore/tissue/artefacts.h"
#include "cdscore/tissue/slide_checks.h"

namespace cdscore {

struct SlideFacts {
  std::string name;
  std::string format;
  cv::Size size;
  Mpp mpp;
  SlideFrame frame;
  std::optional<int> plane;              // of a focus stack
  std::optional<cv::Vec3b> white_point;  // nothing if the colours were not balanced
};

struct TissueFigures {
  double area_mm2 = 0;  // of what was analysed
  std::map<Artefact, double> artefact_areas_mm2;
  double not_analysed_mm2 = 0;
  Figure nucleus_size_um;
  int piece_count = 0;

  double ArtefactMm2() const;
};

struct CellFigures {
  ClassSet classes;
  RegionTotals total;
  std::vector<std::pair<int, RegionTotals>> pieces;  // by number
  Figure haematoxylin_density;
  Figure dab_density;
  std::optional<StainedArea> stained_area;
  bool from_likelihood_map = false;
  bool from_another_tool = false;
  Marker marker;
  Figure positive_area_mm2;  // for a marker of macrophages
  Figure epithelium_area_mm2;
  std::optional<ModelRecord> epithelium_model;
};

// What the entropy method has fitted to a slide; see EntropyRule.
struct EntropyFit {
  std::array<cv::Vec3f, 3> centroids;
  cv::Vec3f component;
  float threshold = 0;
};

// How `stain` told the positive pixels of one slide.
struct AreaMethodRecord {
  std::string method;       // "dab", "entropy" or "unet"
  std::string denominator;  // in words
  double dab_threshold = 0;
  std::optional<EntropyFit> fit;
};

struct AreaFigures : AreaMethodRecord {
  double mask_downsample = 1;
  Scores scores;  // a stored result gives back only their ScoreTotals
};

// All that summary.json says.
struct SlideSummary {
  SlideFacts slide;
  std::optional<Stain> stain;          // nothing for a blank slide, or another tool's cells
  std::optional<Chromogen> chromogen;  // the marker's, on IHC
  std::string marker;
  TissueFigures tissue;
  std::vector<std::string> held;  // whatever its outlines are
  std::vector<std::string> warnings;
  std::optional<ModelRecord> model;
  // In the order of ResultKind.
  std::variant<CellFigures, AreaFigures, NodeDetections> figures;

  // How it was made.
  std::string version;
  bool artefacts_left_out = true;
  fs::path slide_path;
  std::string slide_fingerprint;

  ResultKind Kind() const { return static_cast<ResultKind>(figures.index()); }
  // Each of these three throws for another kind.
  const CellFigures& OfCells() const { return std::get<CellFigures>(figures); }
  const AreaFigures& OfArea() const { return std::get<AreaFigures>(figures); }
  const NodeDetections& OfNodes() const { return std::get<NodeDetections>(figures); }
  // Not for nodes.
  Measure ScoredMeasure() const;
};

// Cells from clearly negative to clearly positive, as one picture of squares in reading order.
struct Gallery {
  static constexpr int kColumns = 12;

  struct Entry {
    float density = 0;
    bool positive = false;  // by the network
  };

  std::string jpeg;  // empty if there is none
  std::vector<Entry> cells;
};

// What a method found on one slide. Neither scoring nor a report needs the slide again.
struct SlideResult {
  SlideSummary summary;
  TissueOutlines tissue;
  Snapshot overview;
  std::vector<Snapshot> fields;
  Gallery gallery;
  CellTable cells;                         // of a result of cells
  std::shared_ptr<const AreaTally> tally;  // of a new result of area, whose mask is on disk
};

}  // namespace cdscore
