#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cdscore/core/cell.h"

namespace cdscore {

// The cell classes that a model finds: any of the built-in three, and up to nine of its own.
class ClassSet {
 public:
  // Immune, tumor and other.
  ClassSet() = default;
  static ClassSet OnlyImmune();
  // From names as users type them. Throws a UsageError unless each can head a table's column.
  static ClassSet Of(std::span<const std::string> names);

  // The built-in ones come first.
  const std::vector<CellClass>& Classes() const { return classes_; }
  std::vector<CellClass> Own() const;
  // Tables always have the built-in three, and leave them empty where the model lacks them.
  std::vector<CellClass> Columns() const;
  // The class whose density the curve, the hotspots and the patient score are of: immune, or else
  // the first of its own.
  CellClass Scored() const;
  bool Has(CellClass type) const;
  bool IsBuiltIn() const { return *this == ClassSet(); }

  // Of any of the Columns(), and of unknown and diverse.
  const std::string& Name(CellClass type) const;
  std::vector<std::string> Names() const;
  // Among those that Name() knows, in any spelling.
  std::optional<CellClass> Find(std::string_view name) const;
  // The same among the Columns(). Otherwise it is a wrong value of `option`.
  CellClass Require(std::string_view name, std::string_view option) const;

  // Drops the cells of the classes that it lacks, for judging a model that cannot find them.
  void DropOtherClasses(Cells& cells) const;

  bool operator==(const ClassSet&) const = default;

 private:
  std::vector<CellClass> classes_{kBuiltInClasses.begin(), kBuiltInClasses.end()};
  std::vector<std::string> own_names_;
};

}  // namespace cdscore
