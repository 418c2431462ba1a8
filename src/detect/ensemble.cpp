#include "cdscore/detect/ensemble.h"

#include <algorithm>

#include "cdscore/io/log.h"

namespace cdscore {

EnsembleCells DetectTogether(std::span<const Detector* const> members, SearchArea area,
                             bool keep_weak) {
  EnsembleCells found;
  for (size_t i = 0; i < members.size(); ++i) {
    const Model& model = members[i]->GetModel();
    LogDetail("finding cells with the model " + model.name);
    CellTable table = members[i]->Detect(area, keep_weak);
    area.inspect = {};
    if (keep_weak) {
      const auto is_accepted = [&](const Cell& cell) { return model.Accepts(cell); };
      std::ranges::remove_copy_if(table.cells, back_inserter(found.weak), is_accepted);
      table.KeepIf(is_accepted);
    }
    if (i == 0) {
      found.accepted = std::move(table);
    } else {
      found.accepted.Append(table);
    }
  }
  if (members.size() == 1) return found;

  const Model& first = members[0]->GetModel();
  // Likelihood maps place one cell further apart than their own cells can lie.
  constexpr Microns kMapRadius{3};
  const SuppressionRule rule = first.GivesMap() ? SuppressionRule{area.mpp.ToPixels(kMapRadius)}
                                                : SuppressionOf(first, area.mpp);
  found.accepted = found.accepted.Rows(Survivors(found.accepted.cells, rule));
  // The weak ones come after all accepted cells, whatever their scores.
  found.weak = SuppressWeaker(Unsuppressed(found.weak, found.accepted.cells, rule), rule);
  return found;
}

}  // namespace cdscore
