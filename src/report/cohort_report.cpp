#include "cdscore/report/cohort_report.h"

#include <tbb/parallel_for.h>

#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/markup.h"
#include "cdscore/slide/image_codecs.h"
#include "cdscore/spatial/detection.h"

namespace cdscore {
namespace {

using Slides = std::vector<const CohortSlide*>;

constexpr size_t kMostThumbnails = 300;
constexpr size_t kMostMarkers = 8;

Figure DensityOf(const CohortSlide& slide, const std::string& region) {
  return NumberAt(slide.scores, "/regions/" + region + "/immune_per_mm2");
}

struct Doubt {
  double weight = 0;
  std::string reasons;
};

Doubt DoubtOf(const CohortSlide& slide) {
  if (!slide.problem.empty())
    return {slide.problem.starts_with("failed") ? 100 : -1.0, slide.problem};
  const double artefact = NumberAt(slide.summary, "/artefact_area_mm2").value_or(0);
  const double share =
      Ratio(artefact, artefact + NumberAt(slide.summary, "/tissue_area_mm2").value_or(0))
          .value_or(0);
  Doubt doubt{share, Readable(DensityOf(slide, "tissue"), 0) + " per mm², " +
                         FormatNumber(100 * share, 0) + "% artefact."};
  for (const Json* record : {&slide.summary, &slide.scores}) {
    for (const Json& warning : At(*record, "/warnings")) {
      doubt.weight += 1;
      doubt.reasons += " " + Display(warning);
    }
  }
  return doubt;
}

std::string Thumbnail(const CohortSlide& slide) {
  const fs::path file = slide.folder / kOverviewFile;
  if (!slide.problem.empty() || !fs::exists(file)) return "";
  const std::string jpeg = Snapshot::Of(DecodeJpeg(ReadBytes(file)), {}, 260).jpeg;
  return Element("a", {{"href", "./" + UrlPart(slide.folder.filename()) + "/report.html"}},
                 Element("img", {{"src", DataUrl("image/jpeg", jpeg)}, {"alt", slide.name}}));
}

void AddContactSheet(Page& page, const std::vector<CohortSlide>& slides) {
  std::vector<std::pair<Doubt, const CohortSlide*>> ranked;
  ranked.reserve(slides.size());
  for (const CohortSlide& slide : slides) ranked.emplace_back(DoubtOf(slide), &slide);
  std::ranges::stable_sort(ranked, std::greater(),
                           [](const auto& entry) { return entry.first.weight; });
  ranked.resize(std::min(ranked.size(), kMostThumbnails));
  std::vector<std::string> thumbnails(ranked.size());
  tbb::parallel_for(size_t{0}, ranked.size(),
                    [&](size_t i) { thumbnails[i] = Thumbnail(*ranked[i].second); });
  page.Heading("Slides, the most doubtful first");
  if (ranked.size() < slides.size())
    page.Paragraph("The first " + std::to_string(ranked.size()) + "; slides.csv has all.");
  for (size_t i = 0; i < ranked.size(); ++i) {
    page.Figure(thumbnails[i] + Element("b", {}, Escape(ranked[i].second->name)),
                ranked[i].first.reasons, Page::Width::kSixth);
  }
}

Plot::Series Cumulative(const Slides& slides, const std::string& region, const std::string& name,
                        size_t colour) {
  std::vector<double> densities;
  for (const CohortSlide* slide : slides) {
    if (const Figure density = DensityOf(*slide, region)) densities.push_back(*density);
  }
  std::ranges::sort(densities);
  Plot::Series series{densities.empty() ? "" : name, SeriesColour(colour)};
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

void AddPlots(Page& page, const std::map<std::string, Slides>& by_marker) {
  const Box origin{{0, 0}, {0, 0}};
  Plot scatter{.x_label = "Core, immune cells per mm²",
               .y_label = "Margin, immune cells per mm²",
               .includes = origin};
  Plot curves{.x_label = "Distance from the front (µm)",
              .y_label = "Immune cells per mm²",
              .x_rules = {{0, "front"}},
              .includes = origin};
  size_t index = 0;
  for (const auto& [marker, slides] : by_marker) {
    if (index == kMostMarkers) break;
    page.AddPlot({.x_label = "Immune cells per mm²",
                  .y_label = "Slides at or below (%)",
                  .series = {Cumulative(slides, "tissue", "tissue", 0),
                             Cumulative(slides, "core", "core", 1),
                             Cumulative(slides, "margin", "margin", 2)},
                  .includes = origin},
                 marker + ": the distribution of densities.",
                 "plots/densities-" + std::to_string(index + 1));
    Plot::Series dots{marker, SeriesColour(index), Plot::Style::kDots};
    for (const CohortSlide* slide : slides) {
      const Figure core = DensityOf(*slide, "core");
      const Figure margin = DensityOf(*slide, "margin");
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

Page CohortReport(const std::vector<CohortSlide>& slides, const Json& record,
                  const Table& patients) {
  Page page("Cohort", "The score is a percentile relative to " + TextAt(record, "/reference") +
                          ". It is not a clinical assay.");
  page.Warnings(record.at("warnings"));
  std::vector<std::pair<std::string, Json>> headlines = {{"patients", patients.rows.size()}};
  for (const auto& [status, count] : record.at("slides").items())
    headlines.emplace_back("slides " + status, count);
  page.Headlines(headlines);
  std::map<std::string, Slides> by_marker;
  for (const CohortSlide& slide : slides) {
    if (slide.problem.empty()) by_marker[slide.marker].push_back(&slide);
  }
  AddPlots(page, by_marker);
  page.Heading("Patients");
  page.AddTable(Abridged(patients), Page::Width::kFull, 50);
  if (const Table batches = BatchTable(slides); !batches.rows.empty()) {
    page.Heading("Staining by batch");
    page.AddTable(batches);
  }
  AddContactSheet(page, slides);
  return page;
}

}  // namespace cdscore
