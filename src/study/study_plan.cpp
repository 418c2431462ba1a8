#include "cdscore/study/study_plan.h"

#include <algorithm>

#include "cdscore/core/error.h"
#include "cdscore/core/format.h"
#include "cdscore/core/random.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

std::vector<std::string> Pick(std::vector<std::string> groups, int count, Random random) {
  random.Shuffle(groups);
  groups.resize(std::min<size_t>(groups.size(), count));
  std::ranges::sort(groups);
  return groups;
}

}  // namespace

std::vector<std::vector<StudyRun>> PlanStudy(
    const StudyDesign& design, const std::map<std::string, std::vector<std::string>>& groups) {
  std::vector<std::string> indications;
  for (const auto& [indication, names] : groups) indications.push_back(indication);
  if (!groups.contains(design.source))
    throw UsageError(
        Format("source: {} is not one of {}", Quoted(design.source), Join(indications)));
  const std::vector<std::string>& pool = groups.at(design.source);
  std::vector<std::vector<StudyRun>> chains;
  for (int repeat = 1; repeat <= design.repeats; ++repeat) {
    const std::string suffix = "-repeat" + std::to_string(repeat);
    for (const int size : design.sizes) {
      if (size > std::ssize(pool))
        throw UsageError(
            Format("sizes: {} has only {} training groups", design.source, pool.size()));
      const StudyRun base{
          "size" + std::to_string(size) + suffix,        "ablation", design.source, size, repeat,
          Pick(pool, size, {design.seed, repeat, size}), indications};
      std::vector<StudyRun>& chain = chains.emplace_back(1, base);
      for (int i = 0;
           std::ranges::count(design.fine_tuned_sizes, size) > 0 && i < std::ssize(indications);
           ++i) {
        if (indications[i] == design.source) continue;
        StudyRun& run = chain.emplace_back(base.name + "-target" + std::to_string(i + 1),
                                           "fine_tuning", design.source, size, repeat, base.groups,
                                           std::vector{indications[i]}, base.name);
        run.groups.push_back(Pick(groups.at(indications[i]), 1, {design.seed, i})[0]);
      }
    }
    for (int i = 0; design.matrix_size > 0 && i < std::ssize(indications); ++i) {
      const std::vector<std::string> picked =
          Pick(groups.at(indications[i]), design.matrix_size, {design.seed, repeat, -1 - i});
      chains.push_back({{"matrix" + std::to_string(i + 1) + suffix, "matrix", indications[i],
                         static_cast<int>(picked.size()), repeat, picked, indications}});
    }
  }
  return chains;
}

}  // namespace cdscore
