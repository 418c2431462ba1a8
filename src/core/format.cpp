#include "cdscore/core/format.h"

namespace cdscore {

std::string FormatArguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace cdscore
