#include "cdscore/nodes/node_finder.h"

#include <algorithm>
#include <array>
#include <map>

#include "cdscore/annotation/polygons.h"
#include "cdscore/nodes/node_image.h"
#include "cdscore/nodes/shape.h"
#include "cdscore/slide/white_balance.h"

namespace cdscore {
namespace {

Node Measured(Shape shape, double score, Mpp mpp) {
  const Raster fine =
      Raster::Over(Bounds(shape), std::max(Bounds(shape).Width(), Bounds(shape).Height()) / 400);
  const cv::Mat mask = Mask::Of(shape, fine).pixels;
  const ShapeMeasures measures = cv::hasNonZero(mask) ? ShapeMeasures::Of(mask) : ShapeMeasures();
  const double mm = mpp.ToMicrons(fine.step).value / 1000;
  const double area = mpp.ToMm2(Area(shape));
  return {std::move(shape),
          score,
          area,
          measures.major_axis * mm,
          measures.minor_axis * mm,
          fine.origin + measures.centroid * fine.step};
}

}  // namespace

NodeDetections FindNodes(const Overview& standard, Mpp slide_mpp, const Mask& tissue,
                         const Runtime& unet, const NodeScorer& scorer) {
  const std::vector<Candidate> candidates =
      FindCandidates(NodeProbabilities(unet, PreparedForUnet(standard.rgb, kStandardGlass)),
                     standard.mpp, scorer.min_mm2);
  std::vector<Features> features;
  for (const Candidate& candidate : candidates) features.push_back(candidate.features);
  const std::vector<float> scores = scorer.Score(features);
  std::multimap<double, Shape, std::greater<>> hulls;
  for (size_t i = 0; i < candidates.size(); ++i) {
    Shape& hull = hulls.insert({scores[i], {{candidates[i].hull}}})->second;
    MoveVertices(
        hull, [&](Point vertex) { return standard.raster.origin + vertex * standard.raster.step; });
  }

  NodeDetections detections{.score = hulls.empty() ? 0 : hulls.begin()->first,
                            .conventional = !hulls.empty()};
  detections.verdict = scorer.Verdict(detections.score);
  Mask free{tissue.raster, tissue.pixels.clone()};
  free.RemoveCornerContacts();
  Shape taken;
  for (const auto& [score, hull] : hulls) {
    if (score <= scorer.uncertain.first) break;
    // Only the tissue around the hull is traced: all of a fatty slide's would take far longer.
    const cv::Rect near = free.raster.PixelsIn(Bounds(hull));
    const Box box = free.raster.BoxOf(near);
    const Shape under =
        Mask{{box.min, free.raster.step, near.size(), box}, free.pixels(near).clone()}.Outline();
    const Shape shape = Difference(Intersection(hull, under), taken);
    if (shape.empty()) continue;
    const Node node = Measured(shape, score, slide_mpp);
    if (node.area_mm2 < scorer.min_mm2 && !detections.nodes.empty()) continue;
    detections.nodes.push_back(node);
    taken = Union(std::array{taken, hull});
  }
  return detections;
}

}  // namespace cdscore
