#pragma once

#include "cdscore/dataset/sample.h"

namespace cdscore {

// For a nuclear marker such as Ki-67, whose labels give lineage alone: reads from each nucleus's
// DAB whether it is stained. A faint one may be either.
void LabelStainedNuclei(Sample& sample);

}  // namespace cdscore
