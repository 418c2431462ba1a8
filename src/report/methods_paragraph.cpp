#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/core/version.h"
#include "cdscore/report/slide_report.h"

namespace cdscore {
namespace {

std::string Finding(const Json& summary) {
  const std::string marker = TextAt(summary, "/marker");
  const std::string method = TextAt(summary, "/method");
  const std::string cells = TextAt(summary, "/stain") == "he"
                                ? "Lymphocytes"
                                : (marker.empty() ? "Marker" : marker) + "-positive lymphocytes";
  const std::string positive = TextAt(summary, "/chromogen") == "red" ? "Red" : "DAB-positive";
  if (method == "unet") return cells + " were segmented by a U-Net";
  if (method == "entropy")
    return positive + " pixels were found by k-means clustering and entropy thresholding";
  if (method == "dab") {
    return Format(
        "{} pixels were found by colour deconvolution, above {} on the scale of scikit-image,",
        positive, Display(At(summary, "/config/dab_threshold")));
  }
  if (At(summary, "/counts/tumor").is_null())
    return cells + " were detected by a likelihood map and radial symmetry";
  if (!MarksImmuneCells(marker))
    return "Tumor cells and other cells were detected by a RetinaNet-style network";
  return cells + ", tumor cells and other cells were detected by a RetinaNet-style network";
}

std::string Analysis(const Detection& detection) {
  const Json& summary = detection.summary;
  std::string text =
      Format("{} on a scan at {} µm/px with cdscore {}", Finding(summary),
             FormatNumber(detection.mpp.value, 3), TextAt(summary, "/versions/cdscore"));
  if (summary.contains("model")) {
    text +=
        Format(" (model {}, SHA-256 {}, {})", TextAt(summary, "/model/name"),
               TextAt(summary, "/model/sha256").substr(0, 12), TextAt(summary, "/model/precision"));
  }
  if (summary.contains("white_point")) text += ". Colours were balanced by the slide's glass";
  if (TextAt(summary, "/chromogen") == "red") text += ", and the red chromogen was mapped to DAB";
  text += ". Tissue was segmented automatically";
  if (At(summary, "/config/artefacts") == false) return text + ". ";
  return text + (summary.contains("method") ? ", and ink, pigment and dark folds were left out. "
                                            : ", and ink, pigment, dark folds and out-of-focus "
                                              "areas were left out of counts and areas. ");
}

}  // namespace

std::string MethodsParagraph(const Detection& detection, const ScoreSettings* settings) {
  std::string text = detection.summary.contains("stain")
                         ? Analysis(detection)
                         : Format(
                               "Cells from another source were scored with cdscore {} within the "
                               "outlined regions. ",
                               Version());
  if (settings != nullptr) {
    const auto microns = [](Microns length) { return FormatNumber(length.value, 1) + " µm"; };
    const MarginRule& rule = settings->margin;
    text += Format(
        "The invasive front was the part of the tumor outline that bordered host tissue at least "
        "{} deep. The margin was all tissue of the same piece within {} of the front on either "
        "side, and the core was the tumor less the margin. The infiltration curve used bins of "
        "{}. ",
        microns(rule.host_depth), microns(rule.width), microns(rule.bin));
  }
  if (detection.summary.contains("method"))
    return Format("{}Percentages are of the {}.", text, TextAt(detection.summary, "/denominator"));
  return text + "Densities are cell counts divided by the area of tissue analysed.";
}

}  // namespace cdscore
