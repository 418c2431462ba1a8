#pragma once

#include <string>

namespace cdscore {

// One of N disjoint shares of a list. N/N and 0/N are the same, so tasks may count from 0 or 1.
struct Shard {
  size_t index = 0;
  size_t count = 1;

  // From "I/N"; throws UsageError.
  static Shard Parse(const std::string& text);
  bool Holds(size_t position) const { return (position + 1) % count == index % count; }
};

}  // namespace cdscore
