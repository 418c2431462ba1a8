#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "cdscore/io/options.h"
#include "cdscore/io/result_folder.h"

namespace cdscore {

// Where results go: what every command is told besides its own settings.
struct Output {
  std::optional<fs::path> out;
  bool force = false;
  std::shared_ptr<const std::set<fs::path>> inputs;  // see Destination

  void Declare(Options& options);
  fs::path Folder() const;
  Destination At(const fs::path& folder) const;
  Destination AtSlide(const fs::path& folder) const;
};

struct Outcome {
  std::string text;     // for standard output
  bool failed = false;  // some of the work did, and has been logged
};

}  // namespace cdscore
