#include "cdscore/report/cohort_report.h"

#include "cdscore/core/text.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/contact_sheet.h"

#include <algorithm>
#include <map>

namespace cdscore {
namespace {

using Slides = std::vector<const CohortSlide*>;

constexpr size_t kMaxMarkers = 8;

Figure DensityOf(const CohortSlide& slide, const std::string& region, const Measure& measure) {
  return NumberAt(slide.scores, "/regions/" + region + "/" + measure.ratio);
}

bool IsHeld(const CohortSlide& slide) { return slide.problem.starts_with("held"); }

struct Doubt {
  double weight = 0;
  std::string reasons;
};

Doubt DoubtOf(const CohortSlide& slide, const Measure& measure) {
  if (IsHeld(slide)) return {50, slide.problem};
  if (!slide.problem.empty())
    return {slide.problem.starts_with("failed") ? 100 : -1.0, slide.problem};
  const double artefact = NumberAt(slide.summary, "/artefact_area_mm2").value_or(0);
  const double share =
      Ratio(artefact, artefact + NumberAt(slide.summary, "/tissue_area_mm2").value_or(0))
          .value_or(0);
  Doubt doubt{share,
              Format("{}{}, {}% artefact.", Display(OrNull(DensityOf(slide, "tissue", measure))),
                     measure.unit, FormatNumber(100 * share, 0))};
  for (const Json* record : {&slide.summary, &slide.scores}) {
    for (const Json& warning : At(*record, "/warnings")) {
      doubt.weight += 1;
      doubt.reasons += " " + Display(warning);
    }
  }
  return doubt;
}

void AddDoubtfulFirst(Page& page, const std::vector<CohortSlide>& slides, const Measure& measure) {
  std::multimap<double, Thumbnail, std::greater<>> ranked;
  for (const CohortSlide& slide : slides) {
    const Doubt doubt = DoubtOf(slide, measure);
    ranked.insert(
        {doubt.weight,
         {slide.name, slide.problem.empty() || IsHeld(slide) ? slide.folder : "", doubt.reasons}});
  }
  std::vector<Thumbnail> thumbnails;
  for (auto& [weight, thumbnail] : ranked) thumbnails.push_back(std::move(thumbnail));
  page.Heading("Slides, the most doubtful first");
  AddContactSheet(page, thumbnails, "slides.csv");
}

Plot::Series Cumulative(const Slides& slides, const std::string& region, const Measure& measure,
                        size_t colour) {
  std::vector<double> densities;
  for (const CohortSlide* slide : slides) {
    if (const Figure density = DensityOf(*slide, region, measure)) densities.push_back(*density);
  }
  std::ranges::sort(densities);
  Plot::Series series{densities.empty() ? "" : region, SeriesColour(colour)};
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
    for (const Curve::Bin& bin : slide->curve.Smoothed({25}).bins) {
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
                  .series = {Cumulative(slides, "tissue", measure, 0),
                             Cumulative(slides, "core", measure, 1),
                             Cumulative(slides, "margin", measure, 2)},
                  .includes = origin},
                 marker + ": the distribution of densities.",
                 "plots/densities-" + std::to_string(index + 1));
    Plot::Series dots{marker, SeriesColour(index), Plot::Style::kDots};
    for (const CohortSlide* slide : slides) {
      const Figure core = DensityOf(*slide, "core", measure);
      const Figure margin = DensityOf(*slide, "margin", measure);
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
    const Figure dab = NumberAt(slide.summary, "/optical_density/dab");
    if (dab && !slide.batch.empty()) densities[{slide.marker, slide.batch}].push_back(*dab);
  }
  Table table{{"marker", "batch", "slides", "median DAB optical density"}};
  for (const auto& [key, values] : densities)
    table.rows.push_back({key.first, key.second, values.size(), OrNull(Quantile(values, 0.5))});
  return table;
}

// The densities and the score; patients.csv has the counts and areas too.
Table Abridged(const Table& patients) {
  Table table{.rows = std::vector<std::vector<Json>>(patients.rows.size())};
  for (size_t column = 0; column < patients.columns.size(); ++column) {
    const std::string& name = patients.columns[column];
    if (name.ends_with("_immune") || name.ends_with("_area_mm2") || name.ends_with("_percentile"))
      continue;
    table.columns.push_back(ReplaceAll(ReplaceAll(name, "_per_mm2", "/mm²"), "_", " "));
    for (size_t row = 0; row < patients.rows.size(); ++row)
      table.rows[row].push_back(patients.rows[row][column]);
  }
  return table;
}

}  // namespace

Page CohortReport(const std::vector<CohortSlide>& slides, const Json& record, const Table& patients,
                  const Measure& measure) {
  Page page("Cohort",
            Format("The score is a percentile relative to {}. It is not a clinical assay.",
                   TextAt(record, "/reference")));
  page.Warnings(record.at("warnings"));
  std::vector<std::pair<std::string, Json>> headlines = {{"patients", patients.rows.size()}};
  for (const auto& [status, count] : record.at("slides").items())
    headlines.emplace_back("slides " + status, count);
  page.Headlines(headlines);
  std::map<std::string, Slides> by_marker;
  for (const CohortSlide& slide : slides) {
    if (slide.problem.empty()) by_marker[slide.marker].push_back(&slide);
  }
  AddPlots(page, by_marker, measure);
  page.Heading("Patients");
  page.AddTable(Abridged(patients), Page::Width::kFull, 50);
  if (const Table batches = BatchTable(slides); !batches.rows.empty()) {
    page.Heading("Staining by batch");
    page.AddTable(batches);
  }
  AddDoubtfulFirst(page, slides, measure);
  return page;
}

}  // namespace cdscore
