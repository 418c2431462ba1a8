#pragma once

#include <string_view>

namespace cdscore {

// Whether a cell that carries this marker is `immune`. That holds for every marker but the usual
// ones of tumors, such as Ki-67, and also if none is named.
bool MarksImmuneCells(std::string_view marker);

}  // namespace cdscore
