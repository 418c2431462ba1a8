#include "cdscore/report/area_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "cdscore/core/format.h"
#include "cdscore/report/maps.h"
#include "cdscore/report/methods_paragraph.h"
#include "cdscore/report/picture.h"
#include "cdscore/report/slide_report.h"

namespace cdscore {
namespace {

void AddPercentMap(Page& page, const SlideResult& result, const Scores& scores,
                   const AreaTally& tally) {
  const Raster& raster = tally.GetRaster();
  const double shrink = std::min(200.0 / std::max(raster.size.width, raster.size.height), 1.0);
  cv::Mat counts;
  cv::resize(tally.Counts(), counts,
             {cvCeil(raster.size.width * shrink), cvCeil(raster.size.height * shrink)}, 0, 0,
             cv::INTER_AREA);
  counts.convertTo(counts, CV_32F);
  std::array<cv::Mat, 3> sums;
  cv::split(counts, sums.data());
  const auto& [analysed, denominator, positive] = sums;
  AddHeatMap(page, result, &scores, 100 * positive / cv::max(denominator, 1),
             analysed / std::pow(raster.step / tally.Downsample(), 2), 3,
             "The positive area, in percent.");
}

}  // namespace

Page AreaReport(const SlideResult& result) {
  const SlideSummary& summary = result.summary;
  const AreaFigures& area = summary.OfArea();
  const Scores& scores = area.scores;
  const Measure measure = summary.ScoredMeasure();
  Page page = StartSlidePage(summary, "method " + area.method, &result.summary.OfArea().scores);
  std::vector<std::pair<std::string, Json>> headlines = {
      {Format("% of the {} is positive", area.denominator),
       OrNull(measure.RatioOf(scores.regions.tissue))},
      {"mm² of tissue", scores.regions.tissue.area_mm2}};
  if (scores.HasTumor()) {
    headlines.emplace_back("% in the core", OrNull(measure.RatioOf(scores.regions.core)));
    headlines.emplace_back("% in the margin", OrNull(measure.RatioOf(scores.regions.margin)));
  }
  page.Headlines(headlines);
  AddOverview(page, result, &scores);
  AddPercentMap(page, result, scores, *result.tally);
  if (!scores.drawn.path.empty()) AddRegions(page, scores, measure);
  if (!result.fields.empty()) page.Heading("The mask");
  for (const Snapshot& field : result.fields) {
    page.Figure(Picture(field, summary.slide.mpp, 350).ToSvg(), PlaceCaption(field),
                Page::Width::kThird, {{kTintColour, "positive"}});
  }
  page.Heading("Methods");
  page.Paragraph(MethodsParagraph(summary, &scores));
  return page;
}

}  // namespace cdscore
