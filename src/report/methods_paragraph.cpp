#include "cdscore/core/text.h"
#include "cdscore/core/version.h"
#include "cdscore/report/slide_report.h"

namespace cdscore {
namespace {

std::string Detected(const Detection& detection) {
  const Json& summary = detection.summary;
  const std::string marker = TextAt(summary, "/marker");
  const std::string cells = TextAt(summary, "/stain") == "he"
                                ? "Lymphocytes"
                                : (marker.empty() ? "Marker" : marker) + "-positive lymphocytes";
  const bool masked = At(summary, "/config/artefacts") != false;
  return cells + ", tumor cells and other cells were detected on a scan at " +
         FormatNumber(detection.mpp.value, 3) + " µm/px with cdscore " +
         TextAt(summary, "/versions/cdscore") + " (RetinaNet-style model " +
         TextAt(summary, "/model/name") + ", SHA-256 " +
         TextAt(summary, "/model/sha256").substr(0, 12) + ", " +
         TextAt(summary, "/model/precision") + "). Tissue was segmented automatically" +
         (masked ? ", and ink, pigment, dark folds and out-of-focus areas were left out of counts "
                   "and areas. "
                 : ". ");
}

}  // namespace

std::string MethodsParagraph(const Detection& detection, const ScoreSettings* settings) {
  std::string text = detection.summary.contains("model")
                         ? Detected(detection)
                         : "Cells from another source were scored with cdscore " + Version() +
                               " within the outlined regions. ";
  if (settings != nullptr) {
    const auto microns = [](Microns length) { return FormatNumber(length.value, 1) + " µm"; };
    const MarginRule& rule = settings->margin;
    text +=
        "The invasive front was the part of the tumor outline that bordered host tissue at least " +
        microns(rule.host_depth) + " deep. The margin was all tissue of the same piece within " +
        microns(rule.width) +
        " of the front on either side, and the core was the tumor less the margin. The "
        "infiltration curve used bins of " +
        microns(rule.bin) + ". ";
  }
  return text + "Densities are cell counts divided by the area of tissue analysed.";
}

}  // namespace cdscore
