#include <algorithm>
#include <set>

#include "cdscore/annotation/mark_sink.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files_by_name.h"
#include "cdscore/io/table_reader.h"

namespace cdscore {
namespace {

using Column = TableReader::Column;

enum class Unit : uint8_t { kPixels, kQuPathPixels, kQuPathMicrons };

// Where a table keeps a cell's place: a centre, or the first and the last corner of a box.
struct Layout {
  Column x = 0;
  Column y = 0;
  std::optional<Column> last_x;
  std::optional<Column> last_y;
  Unit unit = Unit::kPixels;
};

// QuPath's point files are the only ones with a tab after the last header, or a colour column.
bool IsQuPathPoints(const TableReader& table, bool tabs) {
  return tabs && (table.Header().back().empty() || table.Find({"color"})) && !table.Find({"score"});
}

std::optional<Layout> FindLayout(const TableReader& table) {
  const auto both = [&](TableReader::Names x, TableReader::Names y) {
    const auto column_x = table.Find(x);
    const auto column_y = table.Find(y);
    return column_x && column_y ? std::optional(Layout{*column_x, *column_y}) : std::nullopt;
  };
  if (auto layout = both({"x"}, {"y"})) return layout;
  const auto first = both({"xmin", "x1"}, {"ymin", "y1"});
  const auto last = both({"xmax", "x2"}, {"ymax", "y2"});
  if (first && last) return Layout{first->x, first->y, last->x, last->y};
  if (const auto layout = both({"centroid x px"}, {"centroid y px"})) {
    return Layout{.x = layout->x, .y = layout->y, .unit = Unit::kQuPathPixels};
  }
  // The micro sign, the Greek letter, and the byte that Windows writes.
  if (const auto layout =
          both({"centroid x µm", "centroid x μm", "centroid x \xB5m", "centroid x um"},
               {"centroid y µm", "centroid y μm", "centroid y \xB5m", "centroid y um"})) {
    return Layout{.x = layout->x, .y = layout->y, .unit = Unit::kQuPathMicrons};
  }
  return std::nullopt;
}

// HALO has no class column: each marker has a column of 0 and 1.
std::vector<std::pair<Column, std::string>> MarkerColumns(const TableReader& table) {
  std::vector<std::pair<Column, std::string>> markers;
  for (Column column = 0; column < std::ssize(table.Header()); ++column) {
    const std::string& header = table.Header()[column];
    for (const std::string_view suffix : {" positive", " positive classification"}) {
      if (Lower(header).ends_with(suffix)) {
        markers.emplace_back(column, header.substr(0, header.size() - suffix.size()) + "+");
      }
    }
  }
  return markers;
}

// Such as "CD3+ CD8+", or "negative".
std::string PositiveMarkers(const TableReader& table,
                            const std::vector<std::pair<Column, std::string>>& markers) {
  std::vector<std::string> positive;
  for (const auto& [column, name] : markers) {
    if (table.Number(column) != 0) positive.push_back(name);
  }
  return positive.empty() ? "negative" : Join(positive, " ");
}

// Of a table with several images the one to read, and otherwise nothing. Reads all of its rows.
std::optional<std::string> PickImage(TableReader& table, Column column, const MarkFile& file) {
  std::set<std::string, std::less<>> images;
  while (table.Next()) {
    if (!images.contains(table.Text(column))) images.emplace(table.Text(column));
  }
  table.Rewind();
  if (images.size() <= 1) return std::nullopt;
  const std::string& wanted = file.frame.image;
  if (!wanted.empty() && images.contains(wanted)) return wanted;
  std::vector<std::string> fitting;
  std::vector<std::string> listed;
  for (const std::string& image : images) {
    const fs::path name = fs::path(ReplaceAll(image, "\\", "/")).filename();
    const std::set<std::string> keys = {PairingKey(name), PairingKey(name.stem())};
    if (!wanted.empty() && keys.contains(PairingKey(wanted))) fitting.push_back(image);
    if (listed.size() < 12) listed.push_back(Quoted(image));
  }
  if (fitting.size() == 1) return fitting[0];
  throw Error(
      file.path,
      Format(
          "holds the cells of {} images: {}; pick one with --image NAME, or export each by itself",
          images.size(), Join(listed)));
}

int8_t Answer(const TableReader& table, std::optional<Column> column) {
  const std::string_view text = table.Text(column);
  if (text.empty()) return -1;
  const std::optional<bool> answer = ParseYesOrNo(text);
  if (!answer)
    table.Fail(Format("{} is {}; give 0 or 1", table.Header()[column.value_or(0)], Quoted(text)));
  return answer == true ? 1 : 0;
}

float Size(const TableReader& table, std::optional<Column> column) {
  const double size = table.OptionalNumber(column).value_or(0);
  if (size < 0) table.Fail("a width or height is negative");
  return static_cast<float>(size);
}

}  // namespace

void ReadTableOfMarks(MarkFile file, MarkSink& sink) {
  const bool tabs = file.text.starts_with("x\ty");
  TableReader table(
      file.path, std::move(file.text),
      [](const TableReader& header) { return FindLayout(header).has_value(); },
      "the columns x and y, XMin to YMax, x1 to y2, or Centroid X and Y");
  Layout layout = FindLayout(table).value_or(Layout());
  if (layout.unit != Unit::kPixels) table.AllowLongRows();  // old QuPath drops tabs from its header
  if (IsQuPathPoints(table, tabs)) layout.unit = Unit::kQuPathPixels;
  const Point origin = layout.unit == Unit::kPixels ? Point() : file.frame.qupath_origin;
  double scale = 1;
  if (layout.unit == Unit::kQuPathMicrons) {
    if (!file.frame.mpp) throw Error(file.path, "is in micrometres; give --mpp or --slide");
    scale = file.frame.mpp->ToPixels({1});
  }
  const auto type = table.Find({"class", "classification", "cell type", "label", "type", "name"});
  const auto markers = type ? decltype(MarkerColumns(table))() : MarkerColumns(table);
  const auto width = table.Find({"width"});
  const auto height = table.Find({"height"});
  const auto score = table.Find({"score", "confidence", "probability"});

  const auto positive = table.Find({kPositiveColumn});
  const auto in_epithelium = table.Find({kInEpitheliumColumn});
  std::vector<Column> measured;
  for (const Measurement& measurement : file.measurements)
    measured.push_back(table.Require({measurement.name}));
  const auto object_type = table.Find({"object type"});
  const auto image = table.Find({"image", "image location", "image file name", "image tag"});
  const std::optional<std::string> only_image =
      image ? PickImage(table, *image, file) : std::nullopt;
  while (table.Next()) {
    // QuPath lists these with their centroids too.
    const std::string_view object = table.Text(object_type);
    if (object == "Annotation" || object == "TMA core" || object == "Tile") continue;
    if (only_image && table.Text(image) != *only_image) continue;
    for (size_t i = 0; i < measured.size(); ++i)
      file.measurements[i].values.push_back(
          static_cast<float>(table.OptionalNumber(measured[i]).value_or(NAN)));
    table.RequireField(type);
    Cell cell{origin + Point{table.Number(layout.x), table.Number(layout.y)} * scale,
              Size(table, width), Size(table, height)};
    if (layout.last_x && layout.last_y) {
      cell = CellIn(
          Bounds({cell.centre, {table.Number(*layout.last_x), table.Number(*layout.last_y)}}));
    }
    cell.positive = Answer(table, positive);
    cell.in_epithelium = Answer(table, in_epithelium);
    cell.score = static_cast<float>(table.OptionalNumber(score).value_or(NAN));
    if (cell.score < 0 || cell.score > 1) table.Fail("the score is not between 0 and 1");
    sink.AddCell(markers.empty() ? table.Text(type) : PositiveMarkers(table, markers), cell,
                 table.Line());
  }
}

}  // namespace cdscore
