#include "cdscore/report/review_page.h"

#include "cdscore/core/format.h"
#include "cdscore/report/maps.h"
#include "cdscore/report/markup.h"
#include "cdscore/spatial/curve_matching.h"

namespace cdscore {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file decides the size.
constexpr char kScript[] = {
#embed "review.js" suffix(, 0)
};

}  // namespace

Page ReviewPage(const std::vector<std::pair<std::string, StoredCurve>>& coded_curves,
                const std::vector<std::string>& choices) {
  Page page("Blinded review of infiltration curves",
            "The tumor is to the left of the front. Decide on each curve, then save your decisions "
            "and send the file back.");
  std::string options = Element("option", {{"value", ""}}, "undecided");
  for (const std::string& choice : choices)
    options += Element("option", {{"value", choice}}, Escape(choice));
  for (int number = 1; const auto& [code, curve] : coded_curves) {
    Plot plot = CurvePlot(curve.curve, curve.measure);
    plot.includes = {{-kSeriesReach.value, 0}, {kSeriesReach.value, 0}};
    page.Figure(plot.ToSvg() + Element("label", {},
                                       Format("Curve {} {}", number++,
                                              Element("select", {{"name", code}}, options))),
                "", Page::Width::kHalf);
  }
  page.Markup(Element("p", {},
                      Element("button", {{"id", "save"}}, "Save decisions") + " " +
                          Element("span", {{"id", "progress"}})));
  page.Markup(Element("script", {}, kScript));
  return page;
}

}  // namespace cdscore
