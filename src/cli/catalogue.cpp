#include "cdscore/cli/catalogue.h"

#include "cdscore/commands/commands.h"

namespace cdscore {

std::span<const CatalogueEntry> Catalogue() {
  static constexpr auto kEntries = std::to_array<CatalogueEntry>({
      {"demo", "Slides", "Draw a simulated slide with a tumor outline, and score it", "demo",
       MakeDemoCommand},
      {"detect", "Slides", "Find the immune, tumor and other cells on slides",
       "detect slide.ndpi --marker CD3 --regions slide.geojson", MakeDetectCommand},
      {"score", "Slides", "Turn cells and outlines into densities and an infiltration curve",
       "score cdscore-out/slide --regions slide.geojson", MakeScoreCommand},
      {"stain", "Slides", "Measure the stained area on IHC, or the lymphocytes' area on H&E",
       "stain slide.ndpi --method entropy --regions slide.geojson", MakeStainCommand},
      {"nodes", "Slides", "Find and outline the lymph nodes on H&E slides",
       "nodes slides.csv --model nodes-model/model.safetensors\n"
       "Train that model with: cdscore train --from nodes-starter --dataset outlined.csv --out "
       "nodes-model",
       MakeNodesCommand},
      {"export", "Slides", "Write cells for another tool, or propose a tumor outline",
       "export cdscore-out/slide --to qupath --class immune", MakeExportCommand},
      {"info", "Slides", "Describe slides or models", "info slide.ndpi ihc", MakeInfoCommand},
      {"cohort", "Studies", "Score many slides, and make one table of patients",
       "cohort run slides.csv --out study", nullptr},
      {"cohort run", "Steps", "Check the manifest, and score the slides that are unfinished",
       "cohort run slides.csv --out study", MakeCohortRunCommand},
      {"cohort submit", "Steps", "The same as a Slurm array job, followed by the merge",
       "cohort submit slides.csv --out study --partition short", MakeCohortSubmitCommand},
      {"cohort status", "Steps", "Say which slides are done, failed or pending",
       "cohort status slides.csv --out study", MakeCohortStatusCommand},
      {"cohort merge", "Steps", "Write slides.csv, patients.csv and the cohort's report",
       "cohort merge slides.csv --out study", MakeCohortMergeCommand},
      {"cohort worker", "", "", "cohort worker, which only cohort run and submit call",
       MakeCohortWorkerCommand},
      {"curves", "Studies", "Compare two sets of infiltration curves",
       "curves match he-results ihc-results", nullptr},
      {"curves match", "Steps", "Find each curve's nearest in the other set",
       "curves match he-results ihc-results", MakeCurvesMatchCommand},
      {"curves blind", "Steps", "Make a page on which a reader judges anonymous curves",
       "curves blind he-results ihc-results --out review", MakeCurvesBlindCommand},
      {"curves unblind", "Steps", "Compare the reader's decisions within pairs",
       "curves unblind review/key.json decisions.csv", MakeCurvesUnblindCommand},
      {"sample", "Validation", "Pick random tissue fields for raters to annotate",
       "sample slide.ndpi --fields 20", MakeSampleCommand},
      {"evaluate", "Validation", "Measure cells, masks or nodes against the truth",
       "evaluate --truth marks.geojson --pred cdscore-out/slide --regions fields.geojson",
       MakeEvaluateCommand},
      {"agreement", "Validation", "Compare raters, and find their consensus",
       "agreement rater1.csv rater2.csv model.csv --mpp 0.25", MakeAgreementCommand},
      {"train", "Models", "Train a model, or fine-tune one",
       "train --dataset my-lab/manifest.csv --from ihc", MakeTrainCommand},
      {"study", "Models", "Train and test many models: ablation, deployment, fine-tuning, matrix",
       "study configs/study-lysto.yaml --shard 1/4", MakeStudyCommand},
  });
  return kEntries;
}

}  // namespace cdscore
