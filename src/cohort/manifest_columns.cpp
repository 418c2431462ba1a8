#include "cdscore/cohort/manifest_columns.h"

#include <algorithm>
#include <set>

#include "cdscore/core/text.h"

namespace cdscore {
namespace {

struct ColumnNames {
  ManifestColumn column;
  std::string name;
  std::vector<std::string> stems;     // its other names, as HeaderKey() gives them
  std::vector<std::string> suffixes;  // that any of its names may have
};

const std::vector<ColumnNames>& KnownColumns() {
  using enum ManifestColumn;
  static const std::vector<std::string> kOfFiles = {"s",    "file",     "files",
                                                    "path", "filename", "filepath"};
  static const std::vector<ColumnNames> kColumns = {
      {kSlide, "slide", {"image", "wsi", "file", "path", "filename"}, kOfFiles},
      {kPatient,
       "patient",
       {"case", "subject", "participant", "donor", "pat", "pt"},
       {"s", "id", "no", "nr", "num", "number", "code", "name"}},
      {kMarker,
       "marker",
       {"stain", "staining", "antibody", "ihcmarker", "immunostain", "biomarker"},
       {"s", "name", "type", "id"}},
      {kRegions,
       "regions",
       {"annotation", "annotations", "outline", "outlines", "roi", "geojson", "regionfile",
        "regionpath"},
       kOfFiles},
      {kMpp,
       "mpp",
       {"umperpx", "umperpixel", "umpx", "micronsperpixel", "pixelsizeum", "pixelsize",
        "resolutionum"},
       {}},
      {kScene, "scene", {}, {"no", "number"}},
      {kExcludePieces,
       "exclude_pieces",
       {"excludepiece", "excludedpiece", "excludedpieces", "piecestoexclude"},
       {}},
      {kExclude, "exclude", {"excluded", "exclusion", "skip", "omit"}, {"reason", "slide"}},
      {kAccept, "accept", {"accepted"}, {}}};
  return kColumns;
}

std::string HeaderKey(const std::string& header) {
  std::string key = ReplaceAll(ReplaceAll(Lower(header), "µ", "u"), "μ", "u");
  std::erase_if(key, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return key;
}

std::set<std::string> KeysOf(const ColumnNames& names) {
  std::set<std::string> keys(names.stems.begin(), names.stems.end());
  keys.insert(HeaderKey(names.name));
  for (const std::string& stem : std::set(keys)) {
    for (const std::string& suffix : names.suffixes) keys.insert(stem + suffix);
  }
  return keys;
}

// A slip of the finger away from the column's own name, or from one of its longer other names.
bool IsNearly(const std::string& key, const ColumnNames& names) {
  const std::string own = HeaderKey(names.name);
  if (own.size() > 4 &&
      (EditDistance(key, own) <= (own.size() > 6 ? 2 : 1) || std::ranges::is_permutation(key, own)))
    return true;
  return std::ranges::any_of(KeysOf(names), [&](const std::string& other) {
    return other.size() > 7 && EditDistance(key, other) <= 1;
  });
}

// Its own name comes before any other, and so does "image", as in a data set's manifest.
std::optional<TableReader::Column> FindColumn(const TableReader& table, const ColumnNames& names) {
  if (const auto exact = names.column == ManifestColumn::kSlide ? table.Find({"slide", "image"})
                                                                : table.Find({names.name}))
    return exact;
  const std::set<std::string> keys = KeysOf(names);
  std::optional<TableReader::Column> found;
  for (TableReader::Column column = 0; const std::string& header : table.Header()) {
    if (keys.contains(HeaderKey(header))) {
      if (found)
        table.Fail(Format("both {} and {} could be the {}; call the right one {}",
                          Quoted(table.Header()[*found]), Quoted(header), names.name,
                          Quoted(names.name)));
      found = column;
    }
    ++column;
  }
  return found;
}

}  // namespace

bool ManifestColumns::NamesSlides(const TableReader& table) {
  static const std::set<std::string> kKeys = KeysOf(KnownColumns()[0]);
  // A title such as "Slides" stands alone in its row.
  const bool stands_alone =
      std::ranges::count(table.Header(), "") + 1 == std::ssize(table.Header());
  return std::ranges::any_of(table.Header(), [&](const std::string& header) {
    return kKeys.contains(HeaderKey(header)) && !(stands_alone && HeaderKey(header).ends_with('s'));
  });
}

ManifestColumns::ManifestColumns(const TableReader& table) {
  const std::vector<std::string>& headers = table.Header();
  std::map<TableReader::Column, std::string> names;
  for (const ColumnNames& column : KnownColumns()) {
    const std::optional<TableReader::Column> found = FindColumn(table, column);
    if (!found) continue;
    known_[column.column] = *found;
    names[*found] = column.name;
  }
  for (TableReader::Column i = 0; i < std::ssize(headers); ++i) {
    if (headers[i].empty()) continue;
    meanings_.emplace_back(headers[i], names.contains(i) ? names.at(i) : "passed through");
    if (names.contains(i)) continue;
    further_.push_back(i);
    for (const ColumnNames& column : KnownColumns()) {
      if (!known_.contains(column.column) && IsNearly(HeaderKey(headers[i]), column))
        table.Fail(Format(
            "the column {} is nearly {}; call it that or, if it is something else, by another name",
            Quoted(headers[i]), Quoted(column.name)));
    }
  }
}

std::optional<TableReader::Column> ManifestColumns::operator[](ManifestColumn column) const {
  const auto found = known_.find(column);
  return found == known_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cdscore
