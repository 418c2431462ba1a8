#include "cdscore/annotation/polygons.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <cmath>

namespace cdscore {
namespace {

GEOSContextHandle_t Geos() {
  thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> kContext(
      GEOS_init_r(), GEOS_finish_r);
  return kContext.get();
}

struct Destroy {
  void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(Geos(), geometry); }
  void operator()(const GEOSPreparedGeometry* index) const {
    GEOSPreparedGeom_destroy_r(Geos(), index);
  }
  void operator()(GEOSMakeValidParams* params) const {
    GEOSMakeValidParams_destroy_r(Geos(), params);
  }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

Geometry Own(GEOSGeometry* geometry) {
  if (geometry == nullptr) throw TangledOutline();
  return Geometry(geometry);
}

GEOSGeometry* NewRing(Ring ring) {
  ring.push_back(ring.front());
  return GEOSGeom_createLinearRing_r(
      Geos(), GEOSCoordSeq_copyFromBuffer_r(Geos(), &ring.front().x, ring.size(), 0, 0));
}

Geometry ToGeos(std::span<const Shape> shapes) {
  std::vector<GEOSGeometry*> polygons;
  for (const Shape& shape : shapes) {
    for (const Polygon& polygon : shape) {
      if (polygon.outline.size() < 3) continue;
      std::vector<GEOSGeometry*> holes;
      for (const Ring& hole : polygon.holes) {
        if (hole.size() >= 3) holes.push_back(NewRing(hole));
      }
      polygons.push_back(
          GEOSGeom_createPolygon_r(Geos(), NewRing(polygon.outline), holes.data(), holes.size()));
    }
  }
  return Own(
      GEOSGeom_createCollection_r(Geos(), GEOS_MULTIPOLYGON, polygons.data(), polygons.size()));
}

Geometry ToGeos(const Shape& shape) { return ToGeos(std::span(&shape, 1)); }

Ring ToRing(const GEOSGeometry* ring) {
  Ring points(GEOSGetNumCoordinates_r(Geos(), ring));
  GEOSCoordSeq_copyToBuffer_r(Geos(), GEOSGeom_getCoordSeq_r(Geos(), ring), &points.front().x, 0,
                              0);
  points.pop_back();
  return points;
}

void CollectPolygons(const GEOSGeometry* geometry, Shape& shape) {
  const int type = GEOSGeomTypeId_r(Geos(), geometry);
  if (type == GEOS_POLYGON && GEOSisEmpty_r(Geos(), geometry) == 0) {
    Polygon& polygon = shape.emplace_back(ToRing(GEOSGetExteriorRing_r(Geos(), geometry)));
    for (int i = 0; i < GEOSGetNumInteriorRings_r(Geos(), geometry); ++i) {
      polygon.holes.push_back(ToRing(GEOSGetInteriorRingN_r(Geos(), geometry, i)));
    }
  } else if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int i = 0; i < GEOSGetNumGeometries_r(Geos(), geometry); ++i) {
      CollectPolygons(GEOSGetGeometryN_r(Geos(), geometry, i), shape);
    }
  }
}

Shape TakeShape(GEOSGeometry* geometry) {
  Shape shape;
  CollectPolygons(Own(geometry).get(), shape);
  return shape;
}

}  // namespace

Shape Repaired(const Shape& drawn) {
  // A scribble crosses itself about as often as the square of this.
  constexpr double kMaxLengthOverSize = 200;
  ForEachRing(drawn, [](const Ring& ring) {
    double length = 0;
    for (size_t i = 1; i < ring.size(); ++i)
      length += std::sqrt(SquaredDistance(ring[i - 1], ring[i]));
    const Box box = Bounds(ring);
    const bool is_plain = length <= kMaxLengthOverSize * (box.Width() + box.Height()) &&
                          length < 1e12;  // false for NaN
    if (!ring.empty() && !is_plain) throw TangledOutline();
  });
  const std::unique_ptr<GEOSMakeValidParams, Destroy> params(GEOSMakeValidParams_create_r(Geos()));
  // The other method would make a hole wherever a freehand stroke overlaps itself.
  GEOSMakeValidParams_setMethod_r(Geos(), params.get(), GEOS_MAKE_VALID_STRUCTURE);
  return TakeShape(GEOSMakeValidWithParams_r(Geos(), ToGeos(drawn).get(), params.get()));
}

Shape Union(std::span<const Shape> shapes) {
  if (shapes.size() == 1) return shapes[0];
  return TakeShape(GEOSUnaryUnion_r(Geos(), ToGeos(shapes).get()));
}

Shape Intersection(const Shape& a, const Shape& b) {
  if (a.empty() || b.empty()) return {};
  return TakeShape(GEOSIntersection_r(Geos(), ToGeos(a).get(), ToGeos(b).get()));
}

Shape Difference(const Shape& a, const Shape& b) {
  if (b.empty()) return a;
  return TakeShape(GEOSDifference_r(Geos(), ToGeos(a).get(), ToGeos(b).get()));
}

Shape Simplified(const Shape& shape, double tolerance) {
  return TakeShape(GEOSTopologyPreserveSimplify_r(Geos(), ToGeos(shape).get(), tolerance));
}

struct ShapeIndex::Prepared {
  Geometry geometry;
  std::unique_ptr<const GEOSPreparedGeometry, Destroy> index{GEOSPrepare_r(Geos(), geometry.get())};
};

ShapeIndex::ShapeIndex(const Shape& shape) : prepared_(std::make_unique<Prepared>(ToGeos(shape))) {}
ShapeIndex::~ShapeIndex() = default;

bool ShapeIndex::Contains(Point point) const {
  return GEOSPreparedIntersectsXY_r(Geos(), prepared_->index.get(), point.x + 1e-6,
                                    point.y + 1.3e-6) == 1;
}

void KeepWithin(const Shape& fields, Cells& cells) {
  if (fields.empty()) return;
  const ShapeIndex index(fields);
  std::erase_if(cells, [&](const Cell& cell) { return !index.Contains(cell.centre); });
}

}  // namespace cdscore
