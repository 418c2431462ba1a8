#pragma once

#include "cdscore/report/page.h"

namespace cdscore {

struct Thumbnail {
  std::string name;
  fs::path folder;  // the slide's result, beside the page; empty if it has none
  std::string caption;
};

// Shows the first 300, each linked to its report. `table` is the file that lists all.
void AddContactSheet(Page& page, const std::vector<Thumbnail>& slides, const std::string& table);

}  // namespace cdscore
