#include <algorithm>

#include "cdscore/annotation/mark_sink.h"
#include "cdscore/core/text.h"
#include "cdscore/io/json.h"

namespace cdscore {
namespace {

// The member `key`, or null if `json` is no object or has none.
const Json& Member(const Json& json, const char* key) {
  static const Json kNull;
  const auto found = json.find(key);
  return found == json.end() ? kNull : *found;
}

std::string Text(const Json& json) { return json.is_string() ? json.get<std::string>() : ""; }

std::string ClassName(const Json& properties) {
  const Json& type = Member(properties, "classification");
  if (const Json& names = Member(type, "names"); names.is_array()) {
    return Join(names.get<std::vector<std::string>>(), ": ");
  }
  // Users often type the label as the object's name and give it no class.
  for (const Json* name : {&type, &Member(type, "name"), &Member(properties, "name")}) {
    if (name->is_string()) return *name;
  }
  return "";
}

// Each QuPath version keeps it somewhere else.
std::string ObjectType(const Json& feature) {
  const Json& properties = Member(feature, "properties");
  const std::string id = Text(Member(feature, "id"));
  return Lower(Text(Member(properties, "objectType")) + Text(Member(properties, "object_type")) +
               (id.starts_with("Path") ? id : ""));
}

float MeasuredValue(const Json& properties, const char* name, float absent) {
  const Json& value = Member(Member(properties, "measurements"), name);
  return value.is_number() ? value.get<float>() : absent;
}

// Our own files name their origin ahead of their features; others count as QuPath does.
Point OriginOf(const MarkFile& file) {
  const std::string head = file.text.substr(0, 200);
  const size_t key = head.find("\"level0_origin\"");
  const size_t open = head.find('[', key);
  if (open == std::string::npos) return file.frame.qupath_origin;
  const Json origin = ParseJson(head.substr(open, head.find(']', open) + 1 - open), file.path);
  return {origin.at(0), origin.at(1)};
}

// QuPath 0.4 writes an undefined measurement as a bare NaN or Infinity, which JSON does not have.
void ReplaceUndefinedNumbers(std::string& text) {
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == 'N' && text.compare(i, 3, "NaN") == 0) {
      std::ranges::copy(std::string_view("[] "), &text[i]);
    } else if (text[i] == 'I' && i > 0 && text.compare(i, 8, "Infinity") == 0) {
      std::ranges::copy(std::string_view("null    "), &text[i]);
      if (text[i - 1] == '-') text[i - 1] = ' ';
    }
  }
}

class GeoJsonReader {
 public:
  GeoJsonReader(const MarkFile& file, MarkSink& sink)
      : file_(file), sink_(sink), origin_(OriginOf(file)) {}

  void Read(const Json& json) {
    const std::string type = Text(Member(json, "type"));
    if (json.is_array()) {
      for (const Json& item : json) Read(item);
    } else if (type == "FeatureCollection") {
      Read(json.at("features"));
    } else if (type == "Feature") {
      ReadFeature(json);
    } else {
      ReadGeometry(json, Json(), false);
    }
  }

 private:
  void ReadFeature(const Json& feature) {
    const Json& properties = Member(feature, "properties");
    const std::string type = ObjectType(feature);
    const auto is = [&](const char* word) { return type.find(word) != std::string::npos; };
    const Json& nucleus = Member(feature, "nucleusGeometry");
    const Json& geometry = nucleus.is_object() ? nucleus : Member(feature, "geometry");
    if (!geometry.is_null() && !is("root") && !is("tile")) {
      ReadGeometry(geometry, properties, is("detection") || is("cell"));
    }
    if (const Json& children = Member(properties, "childObjects"); children.is_array())
      Read(children);
  }

  void ReadGeometry(const Json& geometry, const Json& properties, bool is_cell) {
    const std::string type = Text(Member(geometry, "type"));
    const Json& coordinates = Member(geometry, "coordinates");
    if (type == "GeometryCollection") {
      for (const Json& part : geometry.at("geometries")) ReadGeometry(part, properties, is_cell);
    } else if (type == "Point") {
      AddCell({ToPoint(coordinates), MeasuredValue(properties, "width", 0),
               MeasuredValue(properties, "height", 0)},
              properties);
    } else if (type == "MultiPoint") {
      for (const Point point : ToRing(coordinates)) AddCell({point}, properties);
    } else if (type == "Polygon" || type == "MultiPolygon") {
      Shape shape;
      if (type == "Polygon") AddPolygon(coordinates, shape);
      for (size_t i = 0; type != "Polygon" && i < coordinates.size(); ++i) {
        AddPolygon(coordinates.at(i), shape);
      }
      if (shape.empty()) return;
      is_cell ? AddCell(CellIn(Bounds(shape)), properties)
              : sink_.AddShape({ClassName(properties), std::move(shape)});
    } else if (type == "LineString") {
      sink_.AddStroke(ClassName(properties), ToRing(coordinates));
    } else if (type == "MultiLineString") {
      for (const Json& line : coordinates) sink_.AddStroke(ClassName(properties), ToRing(line));
    } else {
      throw Error(file_.path, "is JSON, but not GeoJSON; export the objects as GeoJSON");
    }
  }

  void AddCell(Cell cell, const Json& properties) {
    cell.score = MeasuredValue(properties, "score", NAN);
    if (const float positive = MeasuredValue(properties, kPositiveColumn, -1); positive >= 0)
      cell.positive = positive > 0 ? 1 : 0;
    sink_.AddCell(ClassName(properties), cell, 0);
  }

  void AddPolygon(const Json& rings, Shape& shape) const {
    if (rings.empty() || rings.at(0).empty()) return;
    Polygon& polygon = shape.emplace_back(ToRing(rings.at(0)));
    for (size_t i = 1; i < rings.size(); ++i) polygon.holes.push_back(ToRing(rings.at(i)));
  }

  Point ToPoint(const Json& position) const {
    return Point{position.at(0), position.at(1)} + origin_;
  }

  Ring ToRing(const Json& positions) const {
    Ring ring;
    for (const Json& position : positions) ring.push_back(ToPoint(position));
    return ring;
  }

  const MarkFile& file_;
  MarkSink& sink_;
  Point origin_;
};

}  // namespace

void ReadGeoJson(MarkFile file, MarkSink& sink) {
  ReplaceUndefinedNumbers(file.text);
  try {
    GeoJsonReader reader(file, sink);
    // A slide's cells would take gigabytes as one document, so features are read and dropped.
    const bool bare_array = Trim(file.text).starts_with('[');
    const Json rest = ParseJson(
        file.text, file.path,
        [&](int depth, const Json& object) {
          if (depth != (bare_array ? 1 : 2) || Text(Member(object, "type")) != "Feature")
            return false;
          reader.Read(object);
          return true;
        },
        /*repeated_key=*/"metadata");
    reader.Read(rest);
  } catch (const Json::exception&) {
    throw Error(file.path, "has a feature whose geometry is not GeoJSON; export it again");
  }
}

}  // namespace cdscore
