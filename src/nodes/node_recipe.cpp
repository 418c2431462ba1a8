#include "cdscore/nodes/node_recipe.h"

#include <algorithm>

#include "cdscore/annotation/polygons.h"
#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/nodes/node_image.h"
#include "cdscore/slide/many_slides.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {

void NodeRecipe::Declare(Options& options) {
  labels.Declare(options);
  options
      .Add("composed", composed,
           "Nodes: slides to compose from the training slides [200 with under 100 of those]")
      .Within(0, 5000);
  options.Add("leave_out", left_out, "Nodes: groups that take no part, for cross-validation");
  options.Add("grid", grid, "What the search for the trees tries").ConfigOnly();
}

NodeData NodeRecipe::Load(const Recipe& recipe) const {
  if (recipe.sources.size() > 1)
    throw UsageError("a node model learns from one data set; join the manifests");
  if (grid.depths.empty() || grid.trees.empty() || grid.learning_rates.empty() ||
      grid.gammas.empty() || grid.min_child_weights.empty())
    throw UsageError("grid: each list needs a value");
  const SourceSettings& source = recipe.sources[0];
  Dataset dataset = labels.ReadDataset(source.path, source.mpp);
  std::vector<DatasetEntry>& entries = dataset.entries;
  for (const std::string& group : left_out) {
    if (std::erase_if(entries, [&](const DatasetEntry& entry) { return entry.group == group; }) ==
        0)
      throw Error(source.path, Format("has no group {}; correct --leave-out", Quoted(group)));
  }
  const std::vector<bool> validates = SplitForTraining(dataset, source);

  std::vector<fs::path> files;
  for (const DatasetEntry& entry : entries) files.push_back(entry.image);
  std::vector<OutlinedOverview> slides(entries.size());
  std::vector<double> smallest(entries.size(), INFINITY);
  ForEachSlide(files, [&](size_t i, bool /*alone*/) {
    const DatasetEntry& entry = entries[i];
    const Slide slide(entry.image);
    const Mpp mpp = slide.Resolution(entry.mpp, kCoarsestOverviewMpp);
    const std::vector<Shape> nodes = labels.ReadNodes(entry, slide.Frame(mpp));
    if (entry.has_node == true && nodes.empty())
      throw Error(entry.image, "has a node and no outline; outline it, or leave it out");
    const TissueDetection detected =
        TissueDetection::Of(slide, mpp, Standardised(ReadNodeOverview(slide, mpp)));
    for (const Shape& node : nodes) {
      if (!Bounds(node).Overlaps(detected.overview.raster.extent))
        throw Error(entry.regions,
                    "has an outline outside its slide; check that they belong together");
      if (!validates[i]) smallest[i] = std::min(smallest[i], mpp.ToMm2(Area(node)));
    }
    slides[i] = {entry.group,
                 detected.overview.rgb,
                 kStandardGlass,
                 detected.overview.mpp,
                 detected.tissue.pixels,
                 Mask::Of(Union(nodes), detected.overview.raster).pixels};
  });

  NodeData data{
      .name = dataset.name, .smallest_node_mm2 = std::ranges::min(smallest), .seed = recipe.seed};
  for (size_t i = 0; i < slides.size(); ++i)
    (validates[i] ? data.validation : data.train).push_back(std::move(slides[i]));
  data.composed = composed.value_or(data.train.size() < 100 ? 200 : 0);
  RequireEnough(data, source.path);
  return data;
}

}  // namespace cdscore
