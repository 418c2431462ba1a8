#include "cdscore/report/methods_paragraph.h"

#include "cdscore/core/format.h"
#include "cdscore/core/marker.h"
#include "cdscore/core/version.h"
#include "cdscore/io/table.h"

namespace cdscore {
namespace {

std::string Lymphocytes(const SlideSummary& summary) {
  if (summary.stain == Stain::kHe) return "Lymphocytes";
  const bool are_macrophages =
      summary.Kind() == ResultKind::kCells && summary.OfCells().marker.of_macrophages;
  return Format("{}-positive {}", summary.marker.empty() ? "Marker" : summary.marker,
                are_macrophages ? "cells" : "lymphocytes");
}

std::string WhatWasFound(const SlideSummary& summary, const AreaFigures& area) {
  if (summary.model) return Lymphocytes(summary) + " were segmented by a U-Net";
  const char* positive = summary.chromogen == Chromogen::kRed ? "Red" : "DAB-positive";
  if (area.fit)
    return Format("{} pixels were found by k-means clustering and entropy thresholding", positive);
  return Format(
      "{} pixels were found by colour deconvolution, above {} on the scale of scikit-image,",
      positive, Display(area.dab_threshold));
}

std::string WhatWasFound(const SlideSummary& summary, const CellFigures& cells) {
  if (cells.from_likelihood_map)
    return Lymphocytes(summary) + " were detected by a likelihood map and radial symmetry";
  std::string found = Lymphocytes(summary) + ", tumor cells and other cells";
  if (!cells.marker.immune) found = "Tumor cells and other cells";
  if (!cells.classes.IsBuiltIn()) found = "Cells of the classes " + Join(cells.classes.Names());
  return found + " were detected by a RetinaNet-style network";
}

std::string Analysis(const SlideSummary& summary) {
  const bool is_area = summary.Kind() == ResultKind::kArea;
  if (!is_area && summary.OfCells().from_another_tool)
    return Format(
        "Cells from another source were scored with cdscore {} within the outlined regions. ",
        Version());
  std::string text =
      is_area ? WhatWasFound(summary, summary.OfArea()) : WhatWasFound(summary, summary.OfCells());
  text += Format(" on a scan at {} µm/px with cdscore {}", FormatNumber(summary.slide.mpp.value, 3),
                 summary.version);
  if (const std::optional<ModelRecord>& model = summary.model)
    text += Format(" (model {}, SHA-256 {}, {})", model->name, model->sha256.substr(0, 12),
                   model->precision);
  if (summary.slide.white_point) text += ". Colours were balanced by the slide's glass";
  if (summary.chromogen == Chromogen::kRed) text += ", and the red chromogen was mapped to DAB";
  text += ". Tissue was segmented automatically";
  if (!summary.artefacts_left_out) return text + ". ";
  if (is_area) return text + ", and ink, pigment and dark folds were left out. ";
  return text +
         ", and ink, pigment, dark folds and out-of-focus areas were left out of counts and "
         "areas. ";
}

std::string StainAndEpithelium(const CellFigures& cells, const Scores& scores) {
  std::string text;
  if (const PositivityRule& rule = scores.cells.positivity; !rule.thresholds.empty()) {
    text =
        Format("A cell was then called positive from a mean optical density of {} in its {}. ",
               FormatNumber(rule.thresholds[0], 3),
               std::string_view(rule.ColumnFor(cells.marker)) == kRimDensityColumn ? "rim of 2 µm"
                                                                                   : "nucleus");
  }
  if (scores.regions.intraepithelial && cells.epithelium_model) {
    text += Format("A U-Net (model {}, SHA-256 {}) divided the tumor into epithelium and stroma. ",
                   cells.epithelium_model->name, cells.epithelium_model->sha256.substr(0, 12));
  }
  return text;
}

std::string Margin(const MarginRule& rule) {
  return Format(
      "The invasive front was the part of the tumor outline that bordered host tissue at least {} "
      "µm deep. The margin was all tissue of the same piece within {} µm of the front on either "
      "side, and the core was the tumor less the margin. The infiltration curve used bins of {} "
      "µm. ",
      FormatNumber(rule.host_depth.value, 1), FormatNumber(rule.width.value, 1),
      FormatNumber(rule.bin.value, 1));
}

}  // namespace

std::string ValidationSentence(const SlideSummary& summary) {
  if (summary.Kind() != ResultKind::kCells || summary.stain != Stain::kIhc) return "";
  const Marker& marker = summary.OfCells().marker;
  if (marker.name.empty()) return "No marker was named, so no validation applies.";
  if (marker.validated_on.empty())
    return Format("cdscore has not validated this model on {}.", marker.name);
  return Format("For {}, the model was validated on {}.", marker.name, marker.validated_on);
}

std::string MethodsParagraph(const SlideSummary& summary, const Scores* scores) {
  std::string text = Analysis(summary);
  if (const std::string validation = ValidationSentence(summary); !validation.empty())
    text += validation + " ";
  if (scores != nullptr && summary.Kind() == ResultKind::kCells)
    text += StainAndEpithelium(summary.OfCells(), *scores);
  if (scores != nullptr && scores->HasTumor()) text += Margin(scores->rule);
  if (summary.Kind() == ResultKind::kArea)
    return text + Format("Percentages are of the {}.", summary.OfArea().denominator);
  return text + "Densities are cell counts divided by the area of tissue analysed.";
}

}  // namespace cdscore
