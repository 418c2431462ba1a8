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

// A row for each object, and a column for each key of the first. All have the same keys.
Table TableOf(const std::vector<Json>& objects);
// The same with the keys of `example`, so that a table without rows has its header.
Table TableOf(const std::vector<Json>& objects, const Json& example);

// Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string ToCsv(const Table& table);

// Aligned columns for a terminal.
std::string ToText(const Table& table);

// A value as people read it: grouped thousands and few decimals.
std::string Display(const Json& value);

}  // namespace cdscore
