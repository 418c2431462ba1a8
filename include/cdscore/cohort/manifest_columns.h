#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/io/table_reader.h"

namespace cdscore {

enum class ManifestColumn : uint8_t {
  kSlide,
  kPatient,
  kMarker,
  kRegions,
  kMpp,
  kScene,
  kExcludePieces,
  kExclude,
  kAccept
};

// What each column of a manifest's header is.
class ManifestColumns {
 public:
  static bool NamesSlides(const TableReader& table);

  // Throws if two headers could be one column, or if one is nearly a column that is otherwise
  // missing.
  explicit ManifestColumns(const TableReader& table);

  std::optional<TableReader::Column> operator[](ManifestColumn column) const;
  // Those that pass through to the tables.
  const std::vector<TableReader::Column>& Further() const { return further_; }
  // Each header, and what it was taken for.
  const std::vector<std::pair<std::string, std::string>>& Meanings() const { return meanings_; }

 private:
  std::map<ManifestColumn, TableReader::Column> known_;
  std::vector<TableReader::Column> further_;
  std::vector<std::pair<std::string, std::string>> meanings_;
};

}  // namespace cdscore
