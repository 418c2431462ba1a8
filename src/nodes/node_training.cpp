#include "cdscore/nodes/node_training.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "cdscore/io/log.h"
#include "cdscore/metrics/binary.h"
#include "cdscore/nodes/node_image.h"

namespace cdscore {
namespace {

bool HasNode(const OutlinedOverview& slide) { return cv::hasNonZero(slide.nodes); }

// Real slides, followed by slides that are composed when they are asked for.
struct Slides {
  const std::vector<OutlinedOverview>& real;
  const std::vector<OutlinedOverview>& sources;
  int composed = 0;
  int seed = 0;
  int purpose = 0;  // each has slides of its own

  // Calls `work` with each slide and its prepared image, on all threads.
  template <typename Work>
  auto Map(Work work) const {
    std::vector<decltype(work(OutlinedOverview(), cv::Mat()))> results(real.size() + composed);
    Progress progress("preparing slides", std::ssize(results));
    tbb::parallel_for(size_t{0}, results.size(), [&](size_t i) {
      const OutlinedOverview slide =
          i < real.size() ? real[i] : Compose(sources, {seed, purpose, static_cast<int64_t>(i)});
      results[i] = work(slide, PreparedForUnet(slide.rgb, slide.glass));
      progress.Advance();
    });
    return results;
  }
};

std::vector<TrainingImage> WindowsOf(const Slides& slides) {
  const auto windows = [](const OutlinedOverview& slide, const cv::Mat& prepared) {
    std::vector<TrainingImage> images;
    for (const cv::Rect window : NodeWindows(prepared.size()))
      images.push_back(
          {{.rgb = StretchedWindow(prepared, window), .mask = StretchedWindow(slide.nodes, window)},
           slide.mpp});
    return images;
  };
  std::vector<TrainingImage> all;
  for (std::vector<TrainingImage>& images : slides.Map(windows))
    std::ranges::move(images, back_inserter(all));
  return all;
}

struct SlideCandidates {
  std::string group;
  bool has_node = false;
  std::vector<Features> all;
  CandidateTable table;  // those to learn from
};

std::vector<SlideCandidates> CandidatesOf(const Slides& slides, const Runtime& runtime,
                                          double min_mm2) {
  return slides.Map([&](const OutlinedOverview& slide, const cv::Mat& prepared) {
    SlideCandidates found{slide.group, HasNode(slide)};
    cv::Mat_<int> nodes;
    cv::Mat_<int> statistics;
    cv::Mat centres;
    cv::connectedComponentsWithStats(slide.nodes, nodes, statistics, centres);
    for (const Candidate& candidate :
         FindCandidates(NodeProbabilities(runtime, prepared), slide.mpp, min_mm2)) {
      found.all.push_back(candidate.features);
      const int area = cv::countNonZero(candidate.mask);
      const cv::Mat inside = candidate.mask & slide.nodes(candidate.bounds);
      const bool is_node = 2 * cv::countNonZero(inside) > area;
      double number = 0;
      cv::minMaxLoc(nodes(candidate.bounds), nullptr, &number, nullptr, nullptr, inside);
      // A speck within a node looks like any speck, and would teach that specks are nodes.
      if (is_node && 5 * area < statistics(static_cast<int>(number), cv::CC_STAT_AREA)) continue;
      found.table.features.push_back(candidate.features);
      found.table.labels.push_back(is_node ? 1 : 0);
    }
    return found;
  });
}

CandidateTable Joined(const std::vector<SlideCandidates>& slides) {
  CandidateTable table;
  std::map<std::string, int> numbers;
  for (int next = 0; const SlideCandidates& slide : slides) {
    // A composed slide is a group of its own.
    if (slide.group.empty() || !numbers.contains(slide.group)) numbers[slide.group] = next++;
    std::ranges::copy(slide.table.features, back_inserter(table.features));
    std::ranges::copy(slide.table.labels, back_inserter(table.labels));
    table.groups.resize(table.labels.size(), numbers[slide.group]);
  }
  return table;
}

}  // namespace

void RequireEnough(const NodeData& data, const fs::path& manifest) {
  if (std::ranges::none_of(data.train, HasNode))
    throw Error(manifest,
                "has no training slide with an outlined node; name the outlines in a regions "
                "column, or with --outlines");
  if (data.composed < 20 && (std::ranges::none_of(data.validation, HasNode) ||
                             std::ranges::all_of(data.validation, HasNode)))
    throw Error(manifest,
                "needs validation slides with and without nodes; add some, or give --composed 200");
}

TrainingSource UnetSource(const NodeData& data) {
  return {.name = data.name,
          .train = WindowsOf({data.train, data.train, data.composed, data.seed, 0}),
          .validation = WindowsOf({data.validation, {}}),
          .normalised = true};
}

ScorerSearch AddScorer(Model& model, const NodeData& data, const BoosterGrid& grid,
                       const std::string& device) {
  const double min_mm2 = 0.05 * data.smallest_node_mm2;
  const std::unique_ptr<Runtime> runtime = MakeFloatRuntime(model, device);
  ScorerSearch record;
  NodeScorer scorer =
      TrainScorer(Joined(CandidatesOf({data.train, data.train, data.composed, data.seed, 1},
                                      *runtime, min_mm2)),
                  grid, record);
  scorer.min_mm2 = min_mm2;

  const bool is_unseen = std::ranges::any_of(data.validation, HasNode);
  std::vector<double> with_nodes;
  std::vector<double> without;
  std::vector<ScoredCase> cases;
  for (const SlideCandidates& slide :
       CandidatesOf({data.validation, is_unseen ? data.validation : data.train, data.composed / 2,
                     data.seed, 2},
                    *runtime, min_mm2)) {
    const std::vector<float> scores = scorer.Score(slide.all);
    cases.push_back({scores.empty() ? 0 : std::ranges::max(scores), slide.has_node});
    (slide.has_node ? with_nodes : without).push_back(cases.back().score);
  }
  scorer.uncertain = UncertainBand(with_nodes, without);
  model.node_scorer = scorer.Serialize();
  record.scorer = scorer.Describe();
  record.band_slides = {.real = data.validation.size(),
                        .composed = data.composed / 2,
                        .from_training_tissue = !is_unseen,
                        .auc = AreaUnderRoc(cases)};
  return record;
}

}  // namespace cdscore
