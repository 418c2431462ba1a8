#include "cdscore/annotation/read.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <span>

#include "cdscore/annotation/mark_sink.h"
#include "cdscore/annotation/polygons.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/io/options.h"

namespace cdscore {
namespace {

// Far beyond any slide, and far within what the geometry can compute with.
constexpr Box kPlausiblePlaces{{-1e8, -1e8}, {1e8, 1e8}};

void RequirePlausible(const fs::path& path, Point point) {
  if (!kPlausiblePlaces.Contains(point)) {
    throw Error(path, "has a coordinate beyond 100 million; coordinates must be in pixels");
  }
}

void ReadMarks(const fs::path& path, const SlideFrame& frame, MarkSink& sink,
               std::span<Measurement> measurements = {}) {
  MarkFile file{path, ReadText(path), frame, measurements};
  const std::string_view text = Trim(file.text);
  if (text.empty()) throw Error(path, "is empty; export it again");
  try {
    if (text.starts_with('<')) {
      ReadXmlMarks(file, sink);
    } else if (text.starts_with('{') || (text.starts_with('[') && text.ends_with(']'))) {
      ReadGeoJson(std::move(file), sink);
    } else {
      ReadTableOfMarks(std::move(file), sink);
    }
  } catch (const TangledOutline& error) {
    throw Error(path, error.what());
  }
}

class CellSink : public MarkSink {
 public:
  CellSink(fs::path path, const SlideFrame& frame, ClassMap aliases, const ClassSet& classes)
      : path_(std::move(path)),
        aliases_(std::move(aliases)),
        classes_(classes),
        largest_cell_(frame.mpp.value_or(Mpp{0.25}).ToPixels({50})) {}

  void AddCell(std::string_view name, const Cell& cell, int line) override {
    RequirePlausible(path_, cell.centre);
    auto known = types_.find(name);
    if (known == types_.end()) {
      known =
          types_.emplace(name, Meaning{ClassNamed(name, aliases_, classes_), PositiveNamed(name)})
              .first;
      if (!known->second.type) {
        unknown_.push_back(Quoted(name) + (line > 0 ? Format(" (line {})", line) : ""));
      }
      if (unknown_.size() >= 20) FailOnUnknownNames();
    }
    Cell& added = cells_.emplace_back(cell);
    added.type = known->second.type.value_or(CellClass::kUnknown);
    if (added.positive < 0) added.positive = known->second.positive;
  }

  void Skip(SkippedMark /*mark*/) override {}

  void AddShape(Region drawn) override {
    // QuPath merges outlines of one class into one annotation with many parts.
    for (const Polygon& polygon : drawn.shape) {
      const Box box = Bounds(polygon.outline);
      if (std::max(box.Width(), box.Height()) > largest_cell_) {
        ++regions_;
      } else if (!box.Empty()) {
        AddCell(drawn.name, CellIn(box), 0);
      }
    }
  }

  Cells Finish() {
    if (!unknown_.empty()) FailOnUnknownNames();
    if (regions_ > 0) {
      LogWarning(Format("{}: {} outlines over 50 um across are regions, not cells", path_.string(),
                        regions_));
    }
    return std::move(cells_);
  }

 private:
  struct Meaning {
    std::optional<CellClass> type;
    int8_t positive = -1;
  };

  [[noreturn]] void FailOnUnknownNames() const {
    throw Error(
        path_,
        Format("has class names that are not known: {}; map each with --classes NAME={}|unknown",
               Join(unknown_), Join(classes_.Names(), "|")));
  }

  fs::path path_;
  ClassMap aliases_;
  const ClassSet& classes_;
  double largest_cell_;
  std::map<std::string, Meaning, std::less<>> types_;
  std::vector<std::string> unknown_;
  Cells cells_;
  int regions_ = 0;
};

class RegionSink : public MarkSink {
 public:
  explicit RegionSink(fs::path path) : path_(std::move(path)) {}

  void AddCell(std::string_view /*name*/, const Cell& /*cell*/, int /*line*/) override {}

  void Skip(SkippedMark mark) override { drawing.skipped.push_back(std::move(mark)); }

  void AddShape(Region drawn) override {
    if (!IsUtf8(drawn.name + drawn.text))
      throw Error(path_, "has a name that is not UTF-8 text; save the file as UTF-8");
    ForEachRing(drawn.shape, [&](const Ring& ring) {
      for (const Point vertex : ring) RequirePlausible(path_, vertex);
    });
    drawn.name = Trim(drawn.name);
    drawn.shape = Repaired(drawn.shape);
    if (drawn.shape.empty()) {
      Skip({drawn.name, "an outline without an area"});
    } else {
      drawing.regions.push_back(std::move(drawn));
    }
  }

  Drawing drawing;

 private:
  fs::path path_;
};

}  // namespace

Cells ReadCells(const fs::path& path, const SlideFrame& frame, const ClassMap& aliases,
                const ClassSet& classes) {
  RequireKnownTargets(aliases, classes);
  CellSink sink(path, frame, aliases, classes);
  ReadMarks(path, frame, sink);
  return sink.Finish();
}

void ReadCellsInto(CellTable& table, const fs::path& path) {
  CellSink sink(path, {}, {}, table.classes);
  ReadMarks(path, {}, sink, table.measurements);
  table.cells = sink.Finish();
}

Drawing ReadDrawing(const fs::path& path, const SlideFrame& frame) {
  RegionSink sink(path);
  ReadMarks(path, frame, sink);
  return std::move(sink.drawing);
}

Regions ReadRegions(const fs::path& path, const SlideFrame& frame) {
  Drawing drawing = ReadDrawing(path, frame);
  for (const std::string& sentence : Describe(drawing.skipped))
    LogWarning(Format("{}: {}", path.string(), sentence));
  return std::move(drawing.regions);
}

std::vector<std::string> Describe(const std::vector<SkippedMark>& skipped) {
  constexpr size_t kMaxNamed = 10;
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const SkippedMark& mark : skipped)
    ++counts[{mark.name.empty() ? "unnamed" : mark.name, mark.what}];
  std::vector<std::string> sentences;
  for (const auto& [kind, count] : counts | std::views::take(kMaxNamed)) {
    sentences.push_back(Format("{} has {}{}, which is in no figure.", Quoted(kind.first),
                               kind.second, count > 1 ? Format(" ({} times)", count) : ""));
  }
  if (counts.size() > kMaxNamed)
    sentences.push_back(Format("So have {} more names.", counts.size() - kMaxNamed));
  return sentences;
}

Shape ReadFields(const fs::path& path, const SlideFrame& frame) {
  std::vector<Shape> shapes;
  for (Region& region : ReadRegions(path, frame)) shapes.push_back(std::move(region.shape));
  if (shapes.empty())
    throw Error(path, "outlines no area; name the file with the annotated fields");
  return Union(shapes);
}

void DeclareQuPathCrop(Options& options, bool& crop) {
  options.Add("qupath_crop", crop,
              "QuPath crops a slide to its scanned bounds, as it does by default");
}

}  // namespace cdscore
