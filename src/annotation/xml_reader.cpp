#include <algorithm>
#include <pugixml.hpp>
#include <span>

#include "cdscore/annotation/mark_sink.h"
#include "cdscore/annotation/polygons.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// One class of a file that draws holes as outlines of their own.
struct Layer {
  struct Outline {
    std::string name;
    Ring ring;
    std::string text;
  };

  std::string name;
  std::vector<Outline> outlines;
  std::vector<Ring> holes;
};

// A hole cuts every region that it overlaps, except an island that lies within it. Says whether it
// cut any.
bool Cut(const Ring& ring, std::span<Region> regions) {
  const Shape hole = Repaired(Shape(1, Polygon{ring}));
  const Box reach = Bounds(hole);
  bool cuts = false;
  for (Region& region : regions) {
    if (!Bounds(region.shape).Overlaps(reach)) continue;
    Shape rest = Difference(region.shape, hole);
    const bool is_island = Area(rest) < 0.01 * Area(region.shape);
    if (is_island) continue;
    cuts = cuts || Area(region.shape) - Area(rest) > 0.01 * Area(hole);
    region.shape = std::move(rest);
  }
  return cuts;
}

// A layer of nothing but holes was drawn to cut the others.
void Emit(const std::vector<Layer>& layers, MarkSink& sink) {
  const bool has_holes = !std::ranges::all_of(layers, &std::vector<Ring>::empty, &Layer::holes);
  Regions regions;
  const auto cut = [&](const Layer& layer, size_t first) {
    for (const Ring& hole : layer.holes) {
      if (!Cut(hole, std::span(regions).subspan(first)))
        sink.Skip({layer.name, "a negative region that cuts nothing"});
    }
  };
  for (const Layer& layer : layers) {
    const size_t first = regions.size();
    for (const auto& [name, ring, text] : layer.outlines) {
      const Shape shape(1, Polygon{ring});
      regions.push_back({name, has_holes ? Repaired(shape) : shape, text});
    }
    if (!layer.outlines.empty()) cut(layer, first);
  }
  for (const Layer& layer : layers) {
    if (layer.outlines.empty()) cut(layer, 0);
  }
  for (Region& region : regions) sink.AddShape(std::move(region));
}

double Gap(const Ring& ring) { return SquaredDistance(ring.front(), ring.back()); }

// A long outline may be drawn as several strokes. Joins a stroke to the one before it when their
// ends nearly meet, compared with how far each is from closing on itself.
bool JoinStroke(Ring& drawn, Ring stroke) {
  constexpr double kNearer = 0.1 * 0.1;
  const double reach = kNearer * std::min(Gap(drawn), Gap(stroke));
  for (int turn = 0; turn < 4; ++turn) {
    if (SquaredDistance(drawn.back(), stroke.front()) < reach) {
      drawn.insert(drawn.end(), stroke.begin(), stroke.end());
      return true;
    }
    std::ranges::reverse(turn % 2 == 0 ? stroke : drawn);
  }
  return false;
}

class XmlReader {
 public:
  XmlReader(const MarkFile& file, MarkSink& sink) : file_(file), sink_(sink) {}

  // ImageScope and HALO share this layout; ImageScope numbers its types and HALO names them.
  void ReadLayers(pugi::xml_node root) {
    std::vector<Layer> layers;
    for (const pugi::xml_node node : root.children("Annotation")) {
      // ImageScope copies the regions that it has analysed into a layer of results.
      const bool is_analysis =
          node.attribute("Type").as_int() == 3 || !node.attribute("InputAnnotationId").empty();
      if (!is_analysis) layers.push_back(ReadLayer(node));
    }
    Emit(layers, sink_);
  }

  void ReadAsap(pugi::xml_node root) {
    for (const pugi::xml_node node : root.child("Annotations").children("Annotation")) {
      std::vector<std::pair<int, Point>> ordered;
      for (const pugi::xml_node vertex : node.child("Coordinates")) {
        ordered.emplace_back(vertex.attribute("Order").as_int(), XY(vertex));
      }
      std::ranges::stable_sort(ordered, {}, &std::pair<int, Point>::first);
      Ring ring;
      for (const auto& [order, point] : ordered) ring.push_back(point);
      const std::string group = node.attribute("PartOfGroup").value();
      const std::string name = group == "None" ? "" : group;
      const std::string type = node.attribute("Type").value();
      if (type == "Dot" || type == "PointSet") {
        for (const Point point : ring) sink_.AddCell(name, {point}, 0);
      } else if (type != "Measurement") {
        sink_.AddShape({name, Shape(1, {type == "Spline" ? ClosedSpline(ring) : ring})});
      }
    }
  }

  void ReadNdpa(pugi::xml_node root) {
    if (!file_.frame.glass) {
      throw Error(file_.path, "counts from the centre of the glass; give its NDPI with --slide");
    }
    const auto [centre, scale] = *file_.frame.glass;
    const auto place = [&](pugi::xml_node node) {
      return centre + Point{Number(node.child_value("x")) * scale.x,
                            Number(node.child_value("y")) * scale.y};
    };
    Layer layer{"clear"};
    for (const pugi::xml_node view : root.children("ndpviewstate")) {
      const pugi::xml_node node = view.child("annotation");
      const std::string type = Lower(node.attribute("type").value());
      const std::string title = view.child_value("title");
      Ring ring;
      if (type == "pin") {
        sink_.AddCell(title, {place(node)}, 0);
      } else if (type == "circle") {
        const Point spoke = scale * Number(node.child_value("radius"));
        ring = Ellipse({place(node) - spoke, place(node) + spoke});
      } else if (type == "freehand") {
        for (const pugi::xml_node point : node.child("pointlist")) ring.push_back(place(point));
      }
      if (ring.empty()) continue;
      if (NameKey(title) == "clear") {  // how QuPath's extension writes a hole
        layer.holes.push_back(std::move(ring));
      } else if (type == "freehand" && !node.child("closed").text().as_bool(true)) {
        sink_.AddStroke(title, ring);
      } else {
        layer.outlines.push_back({title, std::move(ring)});
      }
    }
    Emit({layer}, sink_);
  }

 private:
  Layer ReadLayer(pugi::xml_node node) {
    const std::string title = node.attribute("Name").value();
    // Layers that only their colour tells apart must not merge.
    Layer layer{title.empty() ? Format("Layer {}", node.attribute("Id").value()) : title};
    bool after_stroke = false;
    for (const pugi::xml_node region : node.child("Regions").children("Region")) {
      const std::string type = region.attribute("Type").value();
      if (type == "3" || type == "4" || type == "Ruler") continue;
      Ring ring;
      for (const pugi::xml_node vertex : region.child("Vertices")) ring.push_back(XY(vertex));
      const std::string text = region.attribute("Text").value();
      const std::string& name = title.empty() && !text.empty() ? text : layer.name;
      if (type == "Pin" || type == "5" || ring.size() == 1) {
        for (const Point point : ring) sink_.AddCell(name, {point}, 0);
        continue;
      }
      if (ring.empty()) continue;
      // HALO draws these as lines.
      if (region.attribute("HasEndcaps").as_bool() && !region.attribute("NegativeROA").as_bool()) {
        sink_.AddStroke(name, ring);
        continue;
      }
      const bool stroke = ring.size() > 2 && (type == "0" || type == "Polygon");
      if (ring.size() == 2 && (type == "2" || type == "Ellipse")) ring = Ellipse(Bounds(ring));
      if (ring.size() == 2 && (type == "1" || type == "Rectangle")) ring = Corners(Bounds(ring));
      if (region.attribute("NegativeROA").as_bool()) {
        layer.holes.push_back(std::move(ring));
        continue;
      }
      const bool may_join = stroke && after_stroke && layer.outlines.back().name == name;
      if (!may_join || !JoinStroke(layer.outlines.back().ring, ring))
        layer.outlines.push_back({name, std::move(ring), text});
      after_stroke = stroke;
    }
    return layer;
  }

  // The Catmull-Rom curve through the control points, as ASAP draws it.
  static Ring ClosedSpline(const Ring& controls) {
    constexpr int kSteps = 8;
    Ring ring;
    for (size_t i = 0; i < controls.size(); ++i) {
      const auto at = [&](size_t k) {
        return controls[(i + k + controls.size() - 1) % controls.size()];
      };
      const Point linear = at(2) - at(0);
      const Point square = at(0) * 2 - at(1) * 5 + at(2) * 4 - at(3);
      const Point cubic = (at(1) - at(2)) * 3 + at(3) - at(0);
      for (int step = 0; step < kSteps; ++step) {
        const double t = 1.0 * step / kSteps;
        ring.push_back(at(1) + (linear + (square + cubic * t) * t) * (t / 2));
      }
    }
    return ring;
  }

  // These programs write a decimal comma in some locales, and never group thousands.
  double Number(const char* text) const {
    if (const std::optional<double> number = ParseNumber(ReplaceAll(text, ",", ".")))
      return *number;
    throw Error(file_.path, Format("has {} for a coordinate; export it again", Quoted(text)));
  }

  Point XY(pugi::xml_node vertex) const {
    return {Number(vertex.attribute("X").value()), Number(vertex.attribute("Y").value())};
  }

  const MarkFile& file_;
  MarkSink& sink_;
};

}  // namespace

void ReadXmlMarks(const MarkFile& file, MarkSink& sink) {
  // pugixml would leave them in the names as they are.
  if (file.text.find("<!ENTITY") != std::string::npos)
    throw Error(file.path, "defines XML entities, which no annotation tool does; export it again");
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(file.text.data(), file.text.size()); !parsed) {
    const auto line =
        std::ranges::count(std::string_view(file.text).substr(0, parsed.offset), '\n');
    throw Error(file.path, Format("line {} is not valid XML ({}); export it again", line + 1,
                                  parsed.description()));
  }
  const pugi::xml_node root = document.document_element();
  const std::string name = root.name();
  XmlReader reader(file, sink);
  if (name == "Annotations") {
    reader.ReadLayers(root);
  } else if (name == "ASAP_Annotations") {
    reader.ReadAsap(root);
  } else if (name == "annotations") {
    reader.ReadNdpa(root);
  } else {
    throw Error(file.path, "is XML, but not from ImageScope, HALO, ASAP or NDP.view");
  }
}

}  // namespace cdscore
