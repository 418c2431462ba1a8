#include "cdscore/core/shard.h"

#include <cmath>

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {

Shard Shard::Parse(const std::string& text) {
  const size_t slash = text.find('/');
  const int count =
      slash == std::string::npos ? 0 : ParseWholeNumber(text.substr(slash + 1), 1).value_or(0);
  const int index = ParseWholeNumber(text.substr(0, slash), 0, count).value_or(-1);
  if (index < 0 || count == 0) {
    throw UsageError(Format("shard: {} is not I/N with I from 1 to N", Quoted(text)));
  }
  return {static_cast<size_t>(index), static_cast<size_t>(count)};
}

}  // namespace cdscore
