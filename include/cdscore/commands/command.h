#pragma once

#include "cdscore/io/output.h"

namespace cdscore {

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

}  // namespace cdscore
