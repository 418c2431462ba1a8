#pragma once

#include <memory>
#include <span>

#include "cdscore/core/cell.h"
#include "cdscore/core/error.h"
#include "cdscore/core/geometry.h"

namespace cdscore {

// Exact operations on shapes, by GEOS. All but Repaired() need shapes that it has passed.

class TangledOutline : public Error {
 public:
  TangledOutline() : Error("an outline is too tangled to compute with; draw it again") {}
};

// What a drawing covers: everything that an outline encloses, however it crosses itself, less its
// holes.
Shape Repaired(const Shape& drawn);

Shape Union(std::span<const Shape> shapes);
Shape Intersection(const Shape& a, const Shape& b);
Shape Difference(const Shape& a, const Shape& b);
// Drops vertices that lie within `tolerance` of the outline without them.
Shape Simplified(const Shape& shape, double tolerance);

// Tests many points against one shape. For one thread at a time.
class ShapeIndex {
 public:
  explicit ShapeIndex(const Shape& shape);
  ~ShapeIndex();
  ShapeIndex(const ShapeIndex&) = delete;
  ShapeIndex& operator=(const ShapeIndex&) = delete;

  // A point on a border belongs to the shape to its right or below, so to only one of two.
  bool Contains(Point point) const;

 private:
  struct Prepared;
  std::unique_ptr<Prepared> prepared_;
};

// Keeps the cells inside; all of them if `fields` is empty.
void KeepWithin(const Shape& fields, Cells& cells);

}  // namespace cdscore
