#include "cdscore/report/slide_report.h"

#include "cdscore/core/format.h"
#include "cdscore/report/area_report.h"
#include "cdscore/report/cell_report.h"
#include "cdscore/report/node_report.h"

namespace cdscore {

Page SlideReport(const SlideResult& result, const Scores* cell_scores) {
  switch (result.summary.Kind()) {
    case ResultKind::kArea:
      return AreaReport(result);
    case ResultKind::kNodes:
      return NodeSlideReport(result);
    case ResultKind::kCells:
      break;
  }
  return CellReport(result, cell_scores);
}

Page StartSlidePage(const SlideSummary& summary, const std::string& analysis,
                    const Scores* scores) {
  std::vector<std::string> facts = {FormatNumber(summary.slide.mpp.value, 3) + " µm/px"};
  if (summary.stain) facts.push_back(Format("{} {}", Title(*summary.stain), summary.marker));
  if (!analysis.empty()) facts.push_back(analysis);
  Page page(summary.slide.name, Join(facts, " · "));
  page.Held(summary.held);
  if (scores != nullptr) page.Held(scores->held);
  page.Warnings(summary.warnings);
  if (scores != nullptr) page.Warnings(scores->warnings);
  return page;
}

}  // namespace cdscore
