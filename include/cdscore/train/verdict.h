#pragma once

#include "cdscore/io/json.h"

namespace cdscore {

// Whether fine-tuning helped.
struct FineTuningVerdict {
  std::optional<bool> better;  // nothing if no image was set aside to tell
  std::string text;

  // From the validation figures by data set.
  static FineTuningVerdict Of(const Json& before, const Json& after);
};

}  // namespace cdscore
