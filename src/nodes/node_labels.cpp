#include "cdscore/nodes/node_labels.h"

#include <algorithm>
#include <set>

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/result/found_files.h"

namespace cdscore {
namespace {

// Or like nothing at all, as ImageScope's layers are.
bool IsNamedLikeNode(const std::string& key) {
  static const std::set<std::string> kNames = {
      "", "ln", "node", "nodes", "lymphnode", "lymphnodes", "layer", "annotation", "region"};
  return kNames.contains(key);
}

}  // namespace

void NodeLabelSettings::Declare(Options& options) {
  options.Add("outlines", outlines,
              "Nodes: a folder of outlines named like the slides that have any");
  options.Add("node_classes", classes,
              "Nodes: the class names that mean one; the others are then ignored");
}

Dataset NodeLabelSettings::ReadDataset(const fs::path& path, std::optional<Mpp> mpp) const {
  Dataset dataset = cdscore::ReadDataset(path, {}, mpp, kCoarsestOverviewMpp);
  if (!outlines) return dataset;
  const FilesByName folder = AnnotationsIn(*outlines, AnnotationUse::kOutlines);
  std::set<std::string> names;
  for (DatasetEntry& entry : dataset.entries) {
    const std::optional<fs::path> file = folder.Find(entry.name);
    if (!names.insert(PairingKey(entry.name)).second && file)
      throw Error(*file, "fits two slides of that name; name the outlines in a regions column");
    entry.regions = file.value_or(entry.regions);
  }
  // A misspelt name would turn its slide into one without nodes.
  for (const std::string& name : folder.Names()) {
    if (!names.contains(PairingKey(name)) && !dataset.entries[0].has_node)
      throw Error(
          folder.Require(name, path),
          Format("fits no slide of {}; rename it, or add a has_node column", path.string()));
  }
  return dataset;
}

std::vector<Shape> NodeLabelSettings::ReadNodes(const DatasetEntry& entry,
                                                const SlideFrame& frame) const {
  if (entry.regions.empty()) return {};
  std::vector<Shape> nodes;
  for (const Region& region : ReadRegions(entry.regions, frame)) {
    const std::string key = NameKeyWithoutNumber(region.name);
    if (classes.empty() && !IsNamedLikeNode(key))
      throw Error(entry.regions,
                  Format("has a region named {}; say which names are nodes with --node-classes",
                         Quoted(region.name)));
    const auto is_meant = [&](const std::string& name) {
      return NameKey(name) == key || NameKey(name) == NameKey(region.name);
    };
    if (!classes.empty() && std::ranges::none_of(classes, is_meant)) continue;
    for (const Polygon& polygon : region.shape) nodes.push_back({polygon});
  }
  if (entry.has_node == nodes.empty())
    throw Error(entry.regions, "disagrees with the manifest's has_node; correct one of them");
  return nodes;
}

}  // namespace cdscore
