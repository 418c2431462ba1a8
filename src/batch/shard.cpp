#include "cdscore/batch/shard.h"

#include <cmath>

#include "cdscore/core/error.h"
#include "cdscore/core/text.h"

namespace cdscore {

Shard Shard::Parse(const std::string& text) {
  const size_t slash = text.find('/');
  const double index = ParseNumber(text.substr(0, slash)).value_or(-1);
  const double count =
      slash == std::string::npos ? 0 : ParseNumber(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index > count || count < 1 || count > 1e9 || index != std::floor(index) ||
      count != std::floor(count)) {
    throw UsageError("shard: " + Quoted(text) + " is not I/N with I from 1 to N");
  }
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

}  // namespace cdscore
