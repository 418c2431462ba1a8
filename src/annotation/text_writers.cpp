#include <array>
#include <cmath>

#include "cdscore/annotation/chunks.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/json.h"

namespace cdscore {
namespace {

constexpr int kPlaceDecimals = 2;
constexpr int kScoreDecimals = 4;

void AppendPair(std::string& text, double x, std::string_view between, double y) {
  AppendNumber(text, x, kPlaceDecimals);
  text += between;
  AppendNumber(text, y, kPlaceDecimals);
}

// Writes the text that append(text, index) gives each cell.
template <typename Append>
void WriteEach(OutputFile& file, size_t count, Append append) {
  const auto encode = [&](size_t first, size_t last) {
    std::string text;
    for (size_t i = first; i < last; ++i) append(text, i);
    return text;
  };
  WriteInChunks(count, encode, [&](const std::string& text) { file.Write(text); });
}

std::string CollectionStart(Point origin) {
  std::string text = R"({"type":"FeatureCollection","format_version":)" +
                     std::to_string(kFormatVersion) + R"(,"level0_origin":[)";
  AppendPair(text, origin.x, ",", origin.y);
  return text + R"(],"features":[)";
}

// QuPath aborts an import at a class that has no colour.
std::string Properties(const char* object_type, const std::string& name, uint32_t colour) {
  return std::string(R"("properties":{"objectType":")") + object_type + R"(","classification":)" +
         Dump({{"name", name}, {"color", {colour >> 16, colour >> 8 & 255, colour & 255}}}, -1);
}

void AppendRing(std::string& text, const Ring& ring, Point origin) {
  for (size_t i = 0; i <= ring.size(); ++i) {
    const Point vertex = ring[i % ring.size()] - origin;
    text += i == 0 ? "[[" : "],[";
    AppendPair(text, vertex.x, ",", vertex.y);
  }
  text += "]]";
}

std::vector<CellClass> NamedClasses(const ClassSet& classes) {
  std::vector<CellClass> named = classes.Columns();
  named.insert(named.end(), {CellClass::kUnknown, CellClass::kDiverse});
  return named;
}

}  // namespace

uint32_t ColourOf(CellClass type) {
  static constexpr std::array<uint32_t, Index(CellClass::kDiverse) + 1> kColours = {
      0x00b050, 0xe8590c, 0x1c7ed6, 0xd6336c, 0xfab005, 0x15aabf, 0x7048e8,
      0x82c91e, 0x212529, 0xf783ac, 0x8c5a2b, 0x0b7285, 0x868e96, 0xae3ec9};
  return kColours.at(Index(type));
}

void WriteCellsCsv(const fs::path& path, const CellTable& table) {
  OutputFile file(path);
  std::vector<std::string> header = {"x", "y", "width", "height", "class", "score"};
  for (const Measurement& column : table.measurements) header.push_back(column.name);
  file.Write(Join(header, ",") + "\n");
  WriteEach(file, table.cells.size(), [&](std::string& text, size_t i) {
    const Cell& cell = table.cells[i];
    AppendPair(text, cell.centre.x, ",", cell.centre.y);
    text += ',';
    if (cell.width > 0 || cell.height > 0) {
      AppendPair(text, cell.width, ",", cell.height);
    } else {
      text += ',';
    }
    text.append(",").append(table.classes.Name(cell.type)).append(",");
    if (cell.HasScore()) AppendNumber(text, cell.score, kScoreDecimals);
    for (const Measurement& column : table.measurements) {
      text += ',';
      if (!std::isnan(column.values[i])) AppendNumber(text, column.values[i], column.decimals);
    }
    text += '\n';
  });
  file.Close();
}

void WriteCellsGeoJson(const fs::path& path, const CellTable& table, Point origin) {
  std::vector<std::string> properties(Index(CellClass::kDiverse) + 1);
  for (const CellClass type : NamedClasses(table.classes))
    properties[Index(type)] = Properties("detection", table.classes.Name(type), ColourOf(type));
  const auto encode = [&](size_t first, size_t last) {
    std::string text;
    for (size_t i = first; i < last; ++i) {
      const Cell& cell = table.cells[i];
      text.append(i == 0 ? "\n" : ",\n")
          .append(R"({"type":"Feature","geometry":{"type":"Point","coordinates":[)");
      AppendPair(text, cell.centre.x - origin.x, ",", cell.centre.y - origin.y);
      text.append("]},")
          .append(properties[Index(cell.type)])
          .append(R"(,"measurements":{"width":)");
      AppendPair(text, cell.width, R"(,"height":)", cell.height);
      if (cell.HasScore()) AppendNumber(text.append(R"(,"score":)"), cell.score, kScoreDecimals);
      for (const Measurement& column : table.measurements) {
        if (std::isnan(column.values[i])) continue;
        text.append(",\"").append(column.name).append("\":");
        AppendNumber(text, column.values[i], column.decimals);
      }
      text += "}}}";
    }
    return Deflate(text);
  };
  GzipFile file(path);
  file.Write(Deflate(CollectionStart(origin)));
  WriteInChunks(table.cells.size(), encode, [&](const DeflatedPart& part) { file.Write(part); });
  file.Write(Deflate("\n]}\n"));
  file.Close();
}

void WriteCellsAsap(const fs::path& path, const CellTable& table) {
  OutputFile file(path);
  file.Write("<?xml version=\"1.0\"?>\n<ASAP_Annotations>\n<Annotations>\n");
  WriteEach(file, table.cells.size(), [&](std::string& text, size_t i) {
    const Cell& cell = table.cells[i];
    text += "<Annotation Name=\"" + std::to_string(i + 1) + R"(" Type="Dot" PartOfGroup=")" +
            table.classes.Name(cell.type) + "\" Color=\"" + HexColour(ColourOf(cell.type)) +
            R"("><Coordinates><Coordinate Order="0" X=")";
    AppendPair(text, cell.centre.x, "\" Y=\"", cell.centre.y);
    text += "\"/></Coordinates></Annotation>\n";
  });
  // ASAP rejects a file that uses a group which it does not declare.
  file.Write("</Annotations>\n<AnnotationGroups>\n");
  for (const CellClass type : NamedClasses(table.classes)) {
    file.Write("<Group Name=\"" + table.classes.Name(type) + R"(" PartOfGroup="None" Color=")" +
               HexColour(ColourOf(type)) + "\"><Attributes/></Group>\n");
  }
  file.Write("</AnnotationGroups>\n</ASAP_Annotations>\n");
  file.Close();
}

std::string RegionsGeoJson(const Regions& regions, Point origin, uint32_t colour) {
  std::string text = CollectionStart(origin);
  for (const Region& region : regions) {
    if (region.shape.empty()) continue;
    // QuPath 0.4 and 0.5 throw on a MultiPolygon of one part.
    const bool has_parts = region.shape.size() > 1;
    text += text.ends_with('[') ? "\n" : ",\n";
    text += R"({"type":"Feature","geometry":{"type":)";
    text += has_parts ? R"("MultiPolygon","coordinates":[)" : R"("Polygon","coordinates":)";
    for (const Polygon& polygon : region.shape) {
      AppendRing(text.append(text.ends_with(']') ? ",[" : "["), polygon.outline, origin);
      for (const Ring& hole : polygon.holes) AppendRing(text.append(","), hole, origin);
      text += ']';
    }
    text += (has_parts ? "]}," : "},") + Properties("annotation", region.name, colour) + "}}";
  }
  return text + "\n]}\n";
}

}  // namespace cdscore
