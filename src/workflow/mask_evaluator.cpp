#include "cdscore/annotation/read.h"

#include "cdscore/core/text.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/report/comparison.h"
#include "cdscore/workflow/area_segmenter.h"
#include "cdscore/workflow/evaluator.h"
#include "cdscore/workflow/mask_metrics.h"

#include <algorithm>

namespace cdscore {
namespace {

// A mask says positive or negative, whatever the cell.
ClassMap WithSigns(ClassMap classes) {
  for (const std::string kind : {"", "tumor", "tumor:", "cd3", "cd8"}) {
    for (const auto& [sign, type] : {std::pair("positive", "immune"),
                                     {"+", "immune"},
                                     {"negative", "other"},
                                     {"-", "other"}}) {
      const auto is_same = [&](const auto& entry) {
        return NameKey(entry.first) == NameKey(kind + sign);
      };
      if (std::ranges::none_of(classes, is_same)) classes[kind + sign] = type;
    }
  }
  return classes;
}

using Outcomes = std::vector<const MaskOutcome*>;

Comparison AgainstMarks(const Outcomes& outcomes) {
  Comparison comparison{"Marked cells that are positive (%)", "Positive area (%)"};
  for (const MaskOutcome* outcome : outcomes) {
    if (!outcome->marked_percent) continue;
    comparison.reference.push_back(*outcome->marked_percent);
    comparison.measured.push_back(outcome->Percent());
  }
  return comparison;
}

NamedFigures FiguresOf(const Outcomes& outcomes) {
  BinaryTable marks;
  Overlap overlap;
  std::vector<double> counts;
  std::vector<double> percents;
  std::vector<double> areas;
  for (const MaskOutcome* outcome : outcomes) {
    marks += outcome->marks;
    overlap += outcome->overlap;
    if (!outcome->count) continue;
    counts.push_back(*outcome->count);
    percents.push_back(outcome->Percent());
    areas.push_back(outcome->pixels.positive * outcome->pixel_mm2);
  }
  NamedFigures figures = {{"/marks/sensitivity", marks.Recall()},
                          {"/marks/specificity", marks.Specificity()},
                          {"/dice/object", overlap.ObjectDice()},
                          {"/dice/pixel", overlap.PixelDice()},
                          {"/counts/spearman", Spearman(counts, percents)},
                          {"/counts/pearson", Pearson(counts, percents)},
                          {"/counts/spearman_of_area_mm2", Spearman(counts, areas)}};
  const Comparison comparison = AgainstMarks(outcomes);
  AddAgreement(figures, "/percent", CompareCounts(comparison.reference, comparison.measured));
  return figures;
}

Json DescribeImage(const std::string& name, const MaskOutcome& outcome) {
  return {{"name", name},
          {"positive_area_percent", outcome.Percent()},
          {"marked_percent", OrNull(outcome.marked_percent)},
          {"count", outcome.count ? Json(*outcome.count) : Json()},
          {"sensitivity", OrNull(outcome.marks.Recall())},
          {"specificity", OrNull(outcome.marks.Specificity())},
          {"object_dice", OrNull(outcome.overlap.ObjectDice())}};
}

void AddPlots(Page& page, const Outcomes& outcomes) {
  if (const Comparison comparison = AgainstMarks(outcomes); comparison.reference.size() > 1)
    AddComparisonPlots(page, comparison, "percents");
  Plot::Series dots{.style = Plot::Style::kDots};
  for (const MaskOutcome* outcome : outcomes) {
    if (outcome->count) dots.points.push_back({1.0 * *outcome->count, outcome->Percent()});
  }
  if (dots.points.size() > 1)
    page.AddPlot({"True immune count", kPositiveArea.label, {dots}}, "Each dot is an image.",
                 "plots/counts");
}

void RequireOneMethod(const std::vector<EvaluationCase>& cases, const std::vector<Json>& methods) {
  for (size_t i = 0; i < cases.size(); ++i) {
    for (const char* pointer : {"/method", "/model/sha256", "/config/dab_threshold"}) {
      if (At(methods[i], pointer) == At(methods[0], pointer)) continue;
      throw Error(Format("{} ({}) and {} ({}) were not measured alike; evaluate each method apart",
                         cases[0].entry.name, TextAt(methods[0], "/method"), cases[i].entry.name,
                         TextAt(methods[i], "/method")));
    }
  }
}

class MaskEvaluator : public Evaluator {
 public:
  explicit MaskEvaluator(const EvaluationSettings& settings)
      : settings_(settings), classes_(WithSigns(settings.labels.classes)) {
    if (settings.predicts) meter_.emplace(settings.finder, settings.area);
  }

  Json Identity() const override { return meter_ ? meter_->Identity() : Json(); }

  Evaluation Run(EvaluationTask task) const override {
    std::vector<MaskOutcome> outcomes(task.cases.size());
    std::vector<Json> methods(task.cases.size());
    task.ForEachCase([&](size_t i) {
      const auto& [entry, predictions] = task.cases[i];
      if (entry.cells.empty() && entry.mask.empty() && !entry.count)
        throw Error(entry.image,
                    "has no cells, mask or count in the manifest; label it, or leave it out");
      outcomes[i] =
          meter_ ? Measure(entry, *meter_, methods[i]) : Read(entry, predictions, methods[i]);
      outcomes[i].group = entry.group;
      outcomes[i].count = entry.count;
    });

    Json metrics = WithIntervals(outcomes, &MaskOutcome::group, FiguresOf);
    Outcomes all;
    BinaryTable marks;
    int64_t on_background = 0;
    for (size_t i = 0; i < outcomes.size(); ++i) {
      all.push_back(&outcomes[i]);
      marks += outcomes[i].marks;
      on_background += outcomes[i].marks_on_background;
      metrics["per_image"].push_back(DescribeImage(task.cases[i].entry.name, outcomes[i]));
    }
    metrics["marks"].update({{"tp", marks.tp},
                             {"fp", marks.fp},
                             {"tn", marks.tn},
                             {"fn", marks.fn},
                             {"on_background", on_background}});
    for (const std::string key : {"method", "denominator", "model"})
      task.protocol[key] = At(methods[0], "/" + key);
    RequireOneMethod(task.cases, methods);
    metrics.update({{"protocol", task.protocol}, {"warnings", task.warnings}});

    const std::string protocol = Format(
        "{}percent compares the positive share of the {} with that of the marked cells. {} marks "
        "on background are in neither sensitivity nor specificity.{}",
        SampleText(task.protocol), TextAt(task.protocol, "/denominator"), on_background,
        IntervalText(task.protocol));
    const Table headlines = FiguresWithIntervals(metrics, NamesOf(FiguresOf(all)));
    Evaluation evaluation{metrics,
                          {"Evaluation of masks", protocol},
                          TableOf(metrics.at("per_image")),
                          ToText(headlines) + "\n" + protocol + "\n"};
    evaluation.report.Warnings(task.warnings);
    evaluation.report.AddTable(headlines);
    AddPlots(evaluation.report, all);
    evaluation.report.Heading("By image");
    evaluation.report.AddTable(evaluation.images);
    return evaluation;
  }

 private:
  MaskTruth TruthOf(const DatasetEntry& entry, const SlideFrame& slide, cv::Size image) const {
    const SlideFrame frame = slide.WithQuPathCrop(settings_.comparison.qupath_crop);
    MaskTruth truth;
    if (!entry.cells.empty()) truth.marks = ReadCells(entry.cells, frame, classes_);
    if (!entry.regions.empty()) truth.fields = ReadFields(entry.regions, frame);
    if (!entry.mask.empty()) {
      truth.mask = ReadTruthMask(entry.mask, settings_.labels.mask_value);
      RequireMaskFits(entry.mask, truth.mask, image);
    }
    return truth;
  }

  MaskOutcome Measure(const DatasetEntry& entry, const AreaSegmenter& meter, Json& method) const {
    const Slide slide(entry.image);
    const TissueDetection survey = TissueDetection::Of(slide, entry.mpp);
    MaskTruth truth = TruthOf(entry, slide.Frame(survey.mpp), slide.Info().size);
    const AreaSegmenter::Fitted fitted =
        meter.Fit(survey, TissueInFields(survey, truth.fields), settings_.labels.marker);
    method = fitted.description;
    MaskMetrics judge(std::move(truth), fitted.view.Downsample(), survey.mpp);
    fitted.LabelSlide(survey, "", [&](size_t /*index*/, cv::Rect pixels, const cv::Mat& labels) {
      judge.Add(pixels, labels);
    });
    return judge.Finish();
  }

  MaskOutcome Read(const DatasetEntry& entry, const fs::path& mask, Json& method) const {
    const Detection stored = Detection::LoadSummary(mask.parent_path());
    method = stored.summary;
    const double downsample = NumberAt(method, "/mask/downsample").value_or(0);
    if (downsample < 0.1 || downsample > 100)
      throw Error(mask, "is not a mask from cdscore stain; give results of one kind");
    const auto length = [&](const char* pointer) {
      return cv::saturate_cast<int>(NumberAt(method, pointer).value_or(0));
    };
    MaskMetrics judge(TruthOf(entry, stored.frame, {length("/width_px"), length("/height_px")}),
                      downsample, stored.mpp);
    ReadMaskFile(mask, [&](cv::Rect pixels, const cv::Mat& labels) { judge.Add(pixels, labels); });
    return judge.Finish();
  }

  const EvaluationSettings& settings_;
  ClassMap classes_;
  std::optional<AreaSegmenter> meter_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeMaskEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<MaskEvaluator>(settings);
}

}  // namespace cdscore
