#include "cdscore/report/stain_section.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "cdscore/report/markup.h"
#include "cdscore/report/methods_paragraph.h"
#include "cdscore/result/score_files.h"

namespace cdscore {
namespace {

constexpr uint32_t kPositiveColour = 0x8c5a2b;
constexpr uint32_t kNegativeColour = 0x1c7ed6;

// Negative cells outnumber the others a hundredfold, so each call has its own scale.
Plot Histogram(const Cells& cells, const Measurement& densities) {
  constexpr double kBin = 0.025;
  constexpr int kLowestBin = -4;
  constexpr int kHighestBin = 80;
  std::array<std::map<int, double>, 2> counts;
  std::array<double, 2> totals{};
  for (size_t i = 0; i < cells.size(); ++i) {
    if (std::isnan(densities.values[i])) continue;
    const int call = cells[i].positive == 0 ? 0 : 1;
    ++counts.at(call)[std::clamp(cvFloor(densities.values[i] / kBin), kLowestBin, kHighestBin)];
    ++totals.at(call);
  }
  Plot plot{.x_label = Format("Optical density in the {}",
                              densities.name == kRimDensityColumn ? "rim" : "nucleus"),
            .y_label = "Share of those cells (%)",
            .includes = {{0, 0}, {0.6, 0}}};
  for (int call = 0; call < 2; ++call) {
    std::map<int, double>& bins = counts.at(call);
    if (bins.empty()) continue;
    Plot::Series& series = plot.series.emplace_back(
        Format("{} ({})", call == 0 ? "negative" : "positive", Readable(totals.at(call), 0)),
        call == 0 ? kNegativeColour : kPositiveColour);
    for (int bin = bins.begin()->first - 1, last = bins.rbegin()->first + 1; bin <= last; ++bin)
      series.points.push_back({(bin + 0.5) * kBin, 100 * bins[bin] / totals.at(call)});
  }
  return plot;
}

std::string GallerySvg(const Gallery& gallery) {
  constexpr double kSide = 80;
  const double rows = std::ceil(static_cast<double>(gallery.cells.size()) / Gallery::kColumns);
  std::string svg = Element("image", {{"href", DataUrl("image/jpeg", gallery.jpeg)},
                                      {"width", Gallery::kColumns * kSide},
                                      {"height", rows * kSide}});
  for (int i = 0; const auto& [density, positive] : gallery.cells) {
    const int row = i / Gallery::kColumns;
    const double x = i++ % Gallery::kColumns * kSide;
    const double y = row * kSide;
    svg += Element("rect", {{"x", x},
                            {"y", y},
                            {"width", kSide},
                            {"height", kSide},
                            {"fill", "none"},
                            {"stroke", "white"},
                            {"stroke-width", 3}});
    svg += Element("rect", {{"x", x + 1.5},
                            {"y", y + kSide - 16.5},
                            {"width", 34},
                            {"height", 15},
                            {"fill", HexColour(positive ? kPositiveColour : kNegativeColour)}});
    svg +=
        Element("text", {{"x", x + 5}, {"y", y + kSide - 5}, {"font-size", 11}, {"fill", "white"}},
                Readable(density, 2));
  }
  return Svg(Gallery::kColumns * kSide, rows * kSide, svg);
}

}  // namespace

void AddStainSection(Page& page, const SlideResult& result, const Scores* scores) {
  const CellFigures& figures = result.summary.OfCells();
  const PositivityRule rule = scores != nullptr ? scores->cells.positivity : PositivityRule();
  const Measurement* densities = result.cells.Find(rule.ColumnFor(figures.marker));
  if (densities == nullptr || result.cells.cells.empty()) return;
  page.Heading("Stain");
  page.Paragraph(ValidationSentence(result.summary));
  Plot histogram = Histogram(result.cells.cells, *densities);
  for (const double threshold : rule.thresholds)
    histogram.x_rules.push_back({threshold, FormatNumber(threshold, 3)});
  page.AddPlot(histogram,
               rule.thresholds.empty() ? "As the network has called each cell."
                                       : "As the threshold calls each cell.",
               "plots/densities");
  Table table = PositivityTable(
      scores != nullptr ? ScoreTotals(*scores) : ScoreTotals{{figures.total}}, figures.classes);
  std::erase_if(table.rows, [](const std::vector<Json>& row) {
    return row[0] != "tissue" && row[0] != "tumor";
  });
  if (!table.rows.empty()) page.AddTable(table, Page::Width::kHalf);
  if (result.gallery.cells.empty()) return;
  page.Figure(
      GallerySvg(result.gallery),
      "The cell in the middle of each square, with its optical density and the network's call.",
      Page::Width::kFull, {{kNegativeColour, "negative"}, {kPositiveColour, "positive"}});
}

}  // namespace cdscore
