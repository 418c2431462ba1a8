#pragma once

#include <functional>
#include <memory>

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

// A command's settings, and the work that they describe.
class Command {
 public:
  virtual ~Command() = default;
  virtual void Declare(Options& options) = 0;
  // Whether the config is the first argument, as well as --config.
  virtual bool TakesConfigFirst() const { return false; }
  // Takes the settings that are stored with its earlier results. Those that the user gives are then
  // applied over them.
  virtual void RecallSettings(const Output& /*output*/) {}
  virtual Outcome Run(const Output& output) = 0;
};

// cdscore's version, and those of the libraries that decide results.
Json Versions();

}  // namespace cdscore
