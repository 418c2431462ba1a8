#pragma once

#include <optional>
#include <string>

#include "cdscore/io/json.h"
#include "cdscore/result/training_record.h"

namespace cdscore {

// Whether fine-tuning helped.
struct FineTuningVerdict {
  std::optional<bool> better;  // nothing if no image was set aside to tell
  std::string text;

  // From the validation figures by data set.
  static FineTuningVerdict Of(const Validation& before, const Validation& after);
};

}  // namespace cdscore
