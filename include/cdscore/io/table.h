#pragma once

#include <string>
#include <vector>

#include "cdscore/io/json.h"

namespace cdscore {

// Rows to write. A value is a number, text, or null for an undefined number.
struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Json>> rows;
};

// A row for each entry of a JSON array. A column is its name and a JSON pointer into the entry.
Table TableOf(const Json& entries, const std::vector<std::pair<std::string, std::string>>& columns);

// The same with a column for each key of the first entry.
Table TableOf(const Json& entries);

// Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string ToCsv(const Table& table);

// Aligned columns for a terminal.
std::string ToText(const Table& table);

// A value as people read it: grouped thousands and few decimals.
std::string Display(const Json& value);

}  // namespace cdscore
