#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/slide_frame.h"
#include "cdscore/dataset/dataset.h"

namespace cdscore {

// How to read which slides have lymph nodes, and where.
struct NodeLabelSettings {
  std::optional<fs::path> outlines;
  std::vector<std::string> classes;

  void Declare(Options& options);

  // An entry's `regions` are its nodes' outlines. A slide with none has no node, unless has_node
  // says so.
  Dataset ReadDataset(const fs::path& path, std::optional<Mpp> mpp) const;
  // Each node once, also where one annotation has several parts.
  std::vector<Shape> ReadNodes(const DatasetEntry& entry, const SlideFrame& frame) const;
};

}  // namespace cdscore
