#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cdscore/core/cell.h"
#include "cdscore/core/cell_table.h"
#include "cdscore/core/error.h"
#include "cdscore/core/region.h"
#include "cdscore/core/slide_frame.h"

namespace cdscore {

struct SkippedMark {
  std::string name;
  std::string what;             // such as "an open line"
  bool may_be_outline = false;  // its author may have meant an area
};

// Receives what a file marks, in level-0 pixels and under the file's own class names. Each format
// has one reader, and the sink decides what is a cell and what is a region.
class MarkSink {
 public:
  virtual ~MarkSink() = default;

  // The cell's `type` is not set. `line` is 0 where the format has no rows.
  virtual void AddCell(std::string_view name, const Cell& cell, int line) = 0;
  // As drawn: its rings may cross themselves and each other.
  virtual void AddShape(Region drawn) = 0;
  // Something was drawn that is neither a cell nor an area.
  virtual void Skip(SkippedMark mark) = 0;

  // A stroke that ends near its start is an outline, and any other a line.
  void AddStroke(const std::string& name, const Ring& stroke);
};

struct MarkFile {
  fs::path path;
  std::string text;
  SlideFrame frame;
  std::span<Measurement> measurements;  // further columns that a table must have, to be filled
};

// Our CSV, HALO's and the Zenodo record's boxes, the authors' boxes, and QuPath's tables.
void ReadTableOfMarks(MarkFile file, MarkSink& sink);
void ReadGeoJson(MarkFile file, MarkSink& sink);
// ImageScope, HALO, ASAP and NDPA.
void ReadXmlMarks(const MarkFile& file, MarkSink& sink);

}  // namespace cdscore
