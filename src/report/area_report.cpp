#include "cdscore/report/area_report.h"

#include <opencv2/imgproc.hpp>

#include "cdscore/core/stain.h"
#include "cdscore/core/text.h"
#include "cdscore/report/maps.h"

#include <algorithm>

namespace cdscore {
namespace {

void AddPercentMap(Page& page, const Detection& detection, const Scores& scores,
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
  AddHeatMap(page, detection, &scores, 100 * positive / cv::max(denominator, 1),
             analysed / std::pow(raster.step / tally.Downsample(), 2), 3,
             "The positive area, in percent.");
}

}  // namespace

Page AreaReport(const Detection& detection, const Scores& scores, const AreaTally& tally) {
  const Json& summary = detection.summary;
  Page page(TextAt(summary, "/name"),
            Format("{} µm/px · {} {} · method {}", FormatNumber(detection.mpp.value, 3),
                   Title(StainNamed(TextAt(summary, "/stain"))), TextAt(summary, "/marker"),
                   TextAt(summary, "/method")));
  page.Held(At(summary, "/held"));
  page.Warnings(summary.at("warnings"));
  std::vector<std::pair<std::string, Json>> headlines = {
      {Format("% of the {} is positive", TextAt(summary, "/denominator")),
       summary.at(kPositiveArea.ratio)},
      {"mm² of tissue", At(summary, "/regions/tissue/area_mm2")}};
  for (const std::string region : {"core", "margin"}) {
    if (!scores.outlines.tumor.empty())
      headlines.emplace_back("% in the " + region,
                             At(summary, "/regions/" + region).at(kPositiveArea.ratio));
  }
  page.Headlines(headlines);
  AddOverview(page, detection, &scores);
  AddPercentMap(page, detection, scores, tally);
  if (!At(summary, "/config/regions").is_null())
    AddRegions(page, scores, {NumberAt(summary, "/config/margin_um").value_or(0)});
  if (!detection.fields.empty()) page.Heading("The mask");
  for (const Snapshot& field : detection.fields) {
    page.Figure(Picture(field, detection.mpp, 350).ToSvg(), PlaceCaption(field),
                Page::Width::kThird, {{kTintColour, "positive"}});
  }
  page.Heading("Methods");
  page.Paragraph(TextAt(summary, "/methods"));
  return page;
}

}  // namespace cdscore
