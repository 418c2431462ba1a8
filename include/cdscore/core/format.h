#pragma once

#include <format>
#include <string>

namespace cdscore {

std::string FormatArguments(std::string_view pattern, std::format_args arguments);

// std::format, with its machinery compiled once: in place, that costs each file over two seconds.
template <typename... Arguments>
std::string Format(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return FormatArguments(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace cdscore
