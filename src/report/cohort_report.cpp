#include "cdscore/report/cohort_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/quantile.h"
#include "cdscore/core/text.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/contact_sheet.h"

namespace cdscore {
namespace {

using Slides = std::vector<const CohortSlide*>;

constexpr size_t kMaxMarkers = 8;

// Of the tissue, the core and the margin.
std::array<Figure, 3> DensitiesOf(const CohortSlide& slide, const Measure& measure) {
  const StandardRegions& regions = slide.state.scores.regions;
  return {measure.RatioOf(regions.tissue), measure.RatioOf(regions.core),
          measure.RatioOf(regions.margin)};
}

struct Doubt {
  double weight = 0;
  std::string reasons;
};

Doubt DoubtOf(const CohortSlide& slide, const Measure& measure) {
  const SlideState& state = slide.state;
  const std::string problem = Name(state.status) + (state.error.empty() ? "" : ": " + state.error);
  if (state.status == SlideStatus::kFailed) return {100, problem};
  if (state.status == SlideStatus::kHeld) return {50, problem};
  if (state.status != SlideStatus::kDone) return {-1, problem};
  const TissueFigures& tissue = state.summary.tissue;
  const double share =
      Ratio(tissue.ArtefactMm2(), tissue.ArtefactMm2() + tissue.area_mm2).value_or(0);
  const std::string density = Display(OrNull(measure.RatioOf(state.scores.regions.tissue)));
  Doubt doubt{share,
              Format("{}{}, {}% artefact.", density, measure.unit, FormatNumber(100 * share, 0))};
  for (const std::string& warning : state.Warnings()) {
    doubt.weight += 1;
    doubt.reasons += " " + warning;
  }
  return doubt;
}

void AddDoubtfulFirst(Page& page, const std::vector<CohortSlide>& slides, const Measure& measure) {
  std::multimap<double, Thumbnail, std::greater<>> ranked;
  for (const CohortSlide& slide : slides) {
    const Doubt doubt = DoubtOf(slide, measure);
    ranked.insert(
        {doubt.weight, {slide.name, slide.state.HasResult() ? slide.folder : "", doubt.reasons}});
  }
  std::vector<Thumbnail> thumbnails;
  for (auto& [weight, thumbnail] : ranked) thumbnails.push_back(std::move(thumbnail));
  page.Heading("Slides, the most doubtful first");
  AddContactSheet(page, thumbnails, kSlideTableFile);
}

// `region` is an index into DensitiesOf().
Plot::Series Cumulative(const Slides& slides, size_t region, const Measure& measure) {
  static constexpr std::array kNames = {"tissue", "core", "margin"};
  std::vector<double> densities;
  for (const CohortSlide* slide : slides) {
    if (const Figure density = DensitiesOf(*slide, measure).at(region))
      densities.push_back(*density);
  }
  std::ranges::sort(densities);
  Plot::Series series{densities.empty() ? "" : kNames.at(region), SeriesColour(region)};
  const double step = 100.0 / static_cast<double>(densities.size());
  for (double below = 0; const double density : densities) {
    series.points.insert(series.points.end(),
                         {{density, below * step}, {density, (below + 1) * step}});
    ++below;
  }
  return series;
}

// The mean over the slides that have tissue at each distance, and its 95% interval.
void AddMeanCurve(Plot& plot, const Slides& slides, const std::string& marker, uint32_t colour) {
  std::map<double, std::vector<double>> densities;
  for (const CohortSlide* slide : slides) {
    for (const Curve::Bin& bin : slide->curve.WithoutSparseBins().Smoothed({25}).bins) {
      if (const Figure density = bin.Density()) densities[bin.distance.value].push_back(*density);
    }
  }
  if (densities.empty()) return;
  for (const int side : {0, -1, 1}) {
    Plot::Series& series = plot.series.emplace_back(
        side == 0 ? marker : "", colour, side == 0 ? Plot::Style::kLine : Plot::Style::kFaintLine);
    for (const auto& [distance, values] : densities) {
      const double half_width =
          1.96 * Deviation(values).value_or(NAN) / std::sqrt(static_cast<double>(values.size()));
      const double mean = Mean(values).value_or(0);
      series.points.push_back(
          {distance, side == 0 ? mean : std::max(mean + side * half_width, 0.0)});
    }
  }
}

void AddPlots(Page& page, const std::map<std::string, Slides>& by_marker, const Measure& measure) {
  const Box origin{{0, 0}, {0, 0}};
  Plot scatter{.x_label = "Core: " + Lower(measure.label),
               .y_label = "Margin: " + Lower(measure.label),
               .includes = origin};
  Plot curves{.x_label = "Distance from the front (µm)",
              .y_label = measure.label,
              .x_rules = {{0, "front"}},
              .includes = origin};
  size_t index = 0;
  for (const auto& [marker, slides] : by_marker) {
    if (index == kMaxMarkers) break;
    page.AddPlot({.x_label = measure.label,
                  .y_label = "Slides at or below (%)",
                  .series = {Cumulative(slides, 0, measure), Cumulative(slides, 1, measure),
                             Cumulative(slides, 2, measure)},
                  .includes = origin},
                 marker + ": the distribution of densities.",
                 "plots/densities-" + std::to_string(index + 1));
    Plot::Series dots{marker, SeriesColour(index), Plot::Style::kDots};
    for (const CohortSlide* slide : slides) {
      const auto [tissue, core, margin] = DensitiesOf(*slide, measure);
      if (core && margin) dots.points.push_back({*core, *margin});
    }
    if (!dots.points.empty()) scatter.series.push_back(dots);
    AddMeanCurve(curves, slides, marker, SeriesColour(index++));
  }
  if (!scatter.series.empty())
    page.AddPlot(scatter, "Core against margin; each dot is a slide.", "plots/core-margin");
  if (!curves.series.empty())
    page.AddPlot(curves, "The mean curve over slides, with its 95% interval.", "plots/mean-curves");
}

Table BatchTable(const std::vector<CohortSlide>& slides) {
  std::map<std::pair<std::string, std::string>, std::vector<double>> densities;
  for (const CohortSlide& slide : slides) {
    if (slide.state.summary.Kind() != ResultKind::kCells) continue;
    const Figure dab = slide.state.summary.OfCells().dab_density;
    if (dab && !slide.batch.empty()) densities[{slide.marker, slide.batch}].push_back(*dab);
  }
  Table table{{"marker", "batch", "slides", "median DAB optical density"}};
  for (const auto& [key, values] : densities)
    table.rows.push_back({key.first, key.second, values.size(), OrNull(Quantile(values, 0.5))});
  return table;
}

// The densities and the score; patients.csv has the other regions and figures too.
Table Abridged(const Table& patients, const Measure& measure) {
  Table table{.rows = std::vector<std::vector<Json>>(patients.rows.size())};
  for (size_t column = 0; column < patients.columns.size(); ++column) {
    const std::string& name = patients.columns[column];
    const auto is_density_in = [&](const char* region) {
      return name.ends_with(Format("_{}_{}", region, measure.short_ratio));
    };
    const bool is_headline = is_density_in("core") || is_density_in("tissue") ||
                             (is_density_in("margin") && !is_density_in("inner_margin") &&
                              !is_density_in("outer_margin"));
    if (!is_headline && !std::set<std::string>{"patient", "score", "group", "flags"}.contains(name))
      continue;
    table.columns.push_back(ReplaceAll(ReplaceAll(name, "_per_mm2", "/mm²"), "_", " "));
    for (size_t row = 0; row < patients.rows.size(); ++row)
      table.rows[row].push_back(patients.rows[row][column]);
  }
  return table;
}

}  // namespace

Page CohortReport(const CohortOverview& cohort) {
  const auto& [slides, measure, patients, reference, warnings, score_markers] = cohort;
  Page page("Cohort",
            Format("The score is a percentile of {}, relative to {}. It is not a clinical assay.",
                   Join(score_markers, " and "), reference));
  page.Warnings(warnings);
  std::vector<std::pair<std::string, Json>> headlines = {{"patients", patients.rows.size()}};
  for (const SlideStatus status : kSlideStatuses) {
    const auto has_status = [&](const CohortSlide& slide) { return slide.state.status == status; };
    headlines.emplace_back("slides " + Name(status), std::ranges::count_if(slides, has_status));
  }
  page.Headlines(headlines);
  std::map<std::string, Slides> by_marker;
  for (const CohortSlide& slide : slides) {
    if (slide.state.status == SlideStatus::kDone) by_marker[slide.marker].push_back(&slide);
  }
  AddPlots(page, by_marker, measure);
  page.Heading("Patients");
  page.AddTable(Abridged(patients, measure), Page::Width::kFull, 50);
  if (const Table batches = BatchTable(slides); !batches.rows.empty()) {
    page.Heading("Staining by batch");
    page.AddTable(batches);
  }
  AddDoubtfulFirst(page, slides, measure);
  return page;
}

}  // namespace cdscore
