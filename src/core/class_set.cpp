#include "cdscore/core/class_set.h"

#include <algorithm>
#include <array>
#include <set>

#include "cdscore/core/cell_table.h"
#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// "Plasma cell" heads the column plasma_cell.
std::string ColumnName(const std::string& typed) {
  // Columns and keys that stand beside the classes in some file.
  static const std::set<std::string> kTaken = {
      "all",     "unknown", "diverse", "none",  "region",    "piece",    "slide",
      "patient", "marker",  "status",  "error", "stain",     "warnings", "model",
      "folder",  "mpp",     "x",       "y",     "percentile"};
  constexpr size_t kLongest = 32;
  std::string name = ReplaceAll(Lower(Trim(typed)), " ", "_");
  if (name == "tumour") return "tumor";
  const bool is_plain =
      !name.empty() && name.size() <= kLongest && name[0] >= 'a' && name[0] <= 'z' &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-") == std::string::npos;
  if (!is_plain) {
    throw UsageError(Format(
        "classes: {} must start with a letter, and have at most {} letters, digits, spaces, + or -",
        Quoted(typed), kLongest));
  }
  if (kTaken.contains(name) || name.ends_with("mm2"))
    throw UsageError(
        Format("classes: {} is taken by another column; choose another name", Quoted(typed)));
  return name;
}

}  // namespace

ClassSet ClassSet::OnlyImmune() {
  ClassSet set;
  set.classes_ = {CellClass::kImmune};
  return set;
}

ClassSet ClassSet::Of(std::span<const std::string> names) {
  ClassSet set;
  set.classes_.clear();
  for (const std::string& typed : names) {
    const std::string name = ColumnName(typed);
    const std::optional<CellClass> known = set.Find(name);
    if (known && (set.Has(*known) || !IsClassified(*known)))
      throw UsageError(Format("classes: {} is given twice", Quoted(typed)));
    const size_t next = kBuiltInClassCount + set.own_names_.size();
    if (!known && next == kMaxClasses) {
      throw UsageError(Format("classes: a model has at most {} besides immune, tumor and other",
                              kMaxClasses - kBuiltInClassCount));
    }
    if (!known) set.own_names_.push_back(name);
    set.classes_.push_back(known.value_or(static_cast<CellClass>(next)));
  }
  std::ranges::sort(set.classes_);
  if (!set.Has(CellClass::kImmune) && set.own_names_.empty())
    throw UsageError("classes: give immune or a class of your own, whose density is then scored");
  return set;
}

std::vector<CellClass> ClassSet::Own() const {
  return {classes_.end() - std::ssize(own_names_), classes_.end()};
}

std::vector<CellClass> ClassSet::Columns() const {
  std::vector<CellClass> columns(kBuiltInClasses.begin(), kBuiltInClasses.end());
  std::ranges::copy(Own(), back_inserter(columns));
  return columns;
}

CellClass ClassSet::Scored() const {
  return Has(CellClass::kImmune) ? CellClass::kImmune : static_cast<CellClass>(kBuiltInClassCount);
}

bool ClassSet::Has(CellClass type) const { return std::ranges::count(classes_, type) > 0; }

const std::string& ClassSet::Name(CellClass type) const {
  static const std::array<std::string, kBuiltInClassCount> kBuiltIn = {"immune", "tumor", "other"};
  static const std::array<std::string, 2> kUnclassified = {"unknown", "diverse"};
  if (!IsClassified(type)) return kUnclassified.at(Index(type) - kMaxClasses);
  if (Index(type) < kBuiltInClassCount) return kBuiltIn.at(Index(type));
  return own_names_.at(Index(type) - kBuiltInClassCount);
}

std::vector<std::string> ClassSet::Names() const {
  std::vector<std::string> names;
  for (const CellClass type : classes_) names.push_back(Name(type));
  return names;
}

std::optional<CellClass> ClassSet::Find(std::string_view name) const {
  std::vector<CellClass> named = Columns();
  named.insert(named.end(), {CellClass::kUnknown, CellClass::kDiverse});
  const auto found =
      std::ranges::find(named, NameKey(name), [&](CellClass type) { return NameKey(Name(type)); });
  return found == named.end() ? std::nullopt : std::optional(*found);
}

CellClass ClassSet::Require(std::string_view name, std::string_view option) const {
  const std::optional<CellClass> type = Find(name);
  if (type && IsClassified(*type)) return *type;
  throw UsageError(Format("{}: {} is not one of {}", option, Quoted(name), Join(Names())));
}

void ClassSet::DropOtherClasses(Cells& cells) const {
  std::erase_if(cells,
                [&](const Cell& cell) { return IsClassified(cell.type) && !Has(cell.type); });
}

}  // namespace cdscore
