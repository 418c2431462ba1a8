#include "cdscore/io/table.h"

#include <algorithm>
#include <cmath>

#include "cdscore/core/text.h"

namespace cdscore {
namespace {

std::string CsvField(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return FormatNumber(value, 9);
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  if (Trim(text).find_first_of("=+-@") == 0 && !ParseNumber(text)) text.insert(0, "'");
  // Semicolons and tabs too: a spreadsheet in another locale splits at them.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  return '"' + ReplaceAll(text, "\"", "\"\"") + '"';
}

size_t Letters(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

Table TableOf(const std::vector<Json>& objects) {
  return objects.empty() ? Table() : TableOf(objects, objects[0]);
}

Table TableOf(const std::vector<Json>& objects, const Json& example) {
  Table table;
  for (const auto& [key, value] : example.items()) table.columns.push_back(key);
  for (const Json& object : objects) {
    std::vector<Json>& row = table.rows.emplace_back();
    for (const Json& value : object) row.push_back(value);
  }
  return table;
}

std::string ToCsv(const Table& table) {
  std::string csv;
  const auto append_row = [&](const auto& values) {
    std::vector<std::string> fields;
    fields.reserve(values.size());
    for (const auto& value : values) fields.push_back(CsvField(value));
    csv += Join(fields, ",") + "\n";
  };
  append_row(table.columns);
  for (const auto& row : table.rows) append_row(row);
  return csv;
}

std::string Display(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_boolean()) return value ? "yes" : "no";
  if (!value.is_number()) return "-";
  const double size = std::abs(value.get<double>());
  const int decimals = value.is_number_integer() || size >= 100 ? 0 : size >= 10 ? 1 : 3;
  return Readable(value.get<double>(), decimals);
}

std::string ToText(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    std::vector<std::string> fields = {table.columns[column]};
    bool is_text = false;
    for (const auto& row : table.rows) {
      fields.push_back(Display(row[column]));
      is_text = is_text || row[column].is_string();
    }
    const size_t width = Letters(std::ranges::max(fields, {}, Letters));
    for (size_t line = 0; line < lines.size(); ++line) {
      const std::string padding(width - Letters(fields[line]), ' ');
      lines[line] += (is_text ? fields[line] + padding : padding + fields[line]) + "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return Join(lines, "\n") + "\n";
}

}  // namespace cdscore
