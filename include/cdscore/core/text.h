#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cdscore/core/format.h"

namespace cdscore {

// Strips white space, no-break spaces included.
std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);

// The form in which names that people type are compared: lower case, without white space,
// underscores, dots or inner hyphens. A final sign stays, because CD3+ is not CD3-.
std::string NameKey(std::string_view name);

// The same, less a trailing number: Tumor 2 is tumor.
std::string NameKeyWithoutNumber(std::string_view name);

std::string Join(std::span<const std::string> parts, std::string_view separator = ", ");
std::vector<std::string> Split(std::string_view text, char separator);
std::string ReplaceAll(std::string text, std::string_view from, std::string_view to);

// The fewest letters to add, drop or replace.
size_t EditDistance(std::string_view a, std::string_view b);

// The candidate that the fewest edits turn `name` into.
std::string Nearest(std::string_view name, std::span<const std::string> candidates);

// A finite number with a decimal point, whatever the locale.
std::optional<double> ParseNumber(std::string_view text);

// The same, if it is whole and from `least` to `most`.
std::optional<int> ParseWholeNumber(std::string_view text, int least, int most = INT32_MAX);

// Also true and false, on and off, or 1 and 0, in any letter case.
std::optional<bool> ParseYesOrNo(std::string_view text);

// Rounds to `decimals` places and drops trailing zeros.
std::string FormatNumber(double value, int decimals);
void AppendNumber(std::string& text, double value, int decimals);

// For people: thousands are grouped, and an undefined number is a dash.
std::string Readable(std::optional<double> value, int decimals);

// 0xRRGGBB as #rrggbb.
std::string HexColour(uint32_t colour);

// Quotes a user's text for a one-line message, cutting it if it is long.
std::string Quoted(std::string_view text);

}  // namespace cdscore
