#include "cdscore/cli/catalogue.h"

#include "cdscore/workflow/commands.h"

namespace cdscore {

std::span<const CatalogueEntry> Catalogue() {
  static constexpr auto kEntries = std::to_array<CatalogueEntry>({
      {"demo", "Slides", "Draw a simulated slide with a tumor outline, and score it", "demo",
       MakeDemoCommand},
      {"detect", "Slides", "Find the immune, tumor and other cells on slides",
       "detect slide.ndpi --marker CD3 --regions slide.geojson", MakeDetectCommand},
      {"score", "Slides", "Turn cells and outlines into densities and an infiltration curve",
       "score cdscore-out/slide --regions slide.geojson", MakeScoreCommand},
      {"export", "Slides", "Write cells for another tool, or propose a tumor outline",
       "export cdscore-out/slide --to qupath --class immune", MakeExportCommand},
      {"info", "Slides", "Describe slides or models", "info slide.ndpi ihc", MakeInfoCommand},
      {"sample", "Validation", "Pick random tissue fields for raters to annotate",
       "sample slide.ndpi --fields 20", MakeSampleCommand},
      {"evaluate", "Validation", "Measure cells, or a model, against the truth",
       "evaluate --truth marks.geojson --pred cdscore-out/slide --regions fields.geojson",
       MakeEvaluateCommand},
      {"agreement", "Validation", "Compare raters, and find their consensus",
       "agreement rater1.csv rater2.csv model.csv --mpp 0.25", MakeAgreementCommand},
      {"train", "Models", "Train a detector, or fine-tune one",
       "train --dataset my-lab/manifest.csv --from ihc", MakeTrainCommand},
  });
  return kEntries;
}

}  // namespace cdscore
