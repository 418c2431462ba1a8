
#include <algorithm>
#include <memory>

#include "cdscore/analysis/area_segmenter.h"
#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/report/comparison.h"
#include "cdscore/report/mask_report.h"
#include "cdscore/result/found_files.h"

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

// How one image's mask was made.
struct MaskOrigin {
  AreaMethodRecord method;
  std::optional<ModelRecord> model;

  bool IsLike(const MaskOrigin& other) const {
    return method.method == other.method.method &&
           method.dab_threshold == other.method.dab_threshold &&
           model.value_or(ModelRecord()).sha256 == other.model.value_or(ModelRecord()).sha256;
  }
};

void RequireOneMethod(const std::vector<EvaluationCase>& cases,
                      const std::vector<MaskOrigin>& origins) {
  for (size_t i = 0; i < cases.size(); ++i) {
    if (origins[i].IsLike(origins[0])) continue;
    throw Error(Format("{} ({}) and {} ({}) were not measured alike; evaluate each method apart",
                       cases[0].entry.name, origins[0].method.method, cases[i].entry.name,
                       origins[i].method.method));
  }
}

class MaskEvaluator : public Evaluator {
 public:
  explicit MaskEvaluator(const EvaluationSettings& settings)
      : settings_(settings), classes_(WithSigns(settings.labels.classes)) {
    if (!settings.predictions)
      segmenter_.emplace(settings.area_method.value_or(kAreaMethodByStain), settings.models,
                         settings.area);
  }

  MethodIdentity Identity() const override {
    return segmenter_ ? segmenter_->Identity() : MethodIdentity();
  }

  Evaluation Run(const EvaluationTask& task) const override {
    MaskEvaluation evaluation{{task.protocol, task.warnings}};
    std::vector<MaskOutcome>& outcomes = evaluation.images;
    outcomes.resize(task.cases.size());
    std::vector<MaskOrigin> origins(task.cases.size());
    task.ForEachCase([&](size_t i) {
      const auto& [entry, predictions] = task.cases[i];
      if (entry.cells.empty() && entry.mask.empty() && !entry.count)
        throw Error(entry.image,
                    "has no cells, mask or count in the manifest; label it, or leave it out");
      outcomes[i] = segmenter_ ? Predict(entry, *segmenter_, origins[i])
                               : Read(entry, predictions, origins[i]);
      outcomes[i].name = entry.name;
      outcomes[i].group = entry.group;
      outcomes[i].count = entry.count;
    });
    RequireOneMethod(task.cases, origins);
    evaluation.method = origins[0].method;
    evaluation.protocol.model = origins[0].model;
    evaluation.figures = WithIntervals(outcomes, &MaskOutcome::group, MaskRates);
    return {.figures = evaluation.figures,
            .record = MetricsRecord(evaluation),
            .report = MaskEvaluationReport(evaluation),
            .images = ImageTable(evaluation),
            .text = Format("{}\n{}\n", ToText(FigureTable(evaluation.figures)),
                           ProtocolText(evaluation)),
            .warnings = evaluation.warnings};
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

  MaskOutcome Predict(const DatasetEntry& entry, const AreaSegmenter& segmenter,
                      MaskOrigin& origin) const {
    const Slide slide(entry.image);
    const TissueDetection detected = TissueDetection::Of(slide, entry.mpp);
    MaskTruth truth = TruthOf(entry, slide.Frame(detected.mpp), slide.Info().size);
    const AreaSegmenter::Fitted fitted =
        segmenter.Fit(detected, TissueInFields(detected, truth.fields), settings_.labels.marker);
    origin = {fitted.method, fitted.model};
    MaskMetrics metrics(std::move(truth), fitted.view.Downsample(), detected.mpp);
    fitted.LabelSlide(detected, "", [&](size_t /*index*/, cv::Rect pixels, const cv::Mat& labels) {
      metrics.Add(pixels, labels);
    });
    return metrics.Finish();
  }

  MaskOutcome Read(const DatasetEntry& entry, const fs::path& mask, MaskOrigin& origin) const {
    const std::optional<SlideSummary> summary = SummaryBeside(mask);
    if (!summary || summary->Kind() != ResultKind::kArea)
      throw Error(mask, "is not a mask from cdscore stain; give results of one kind");
    const SlideFacts& slide = summary->slide;
    origin = {summary->OfArea(), summary->model};
    MaskMetrics metrics(TruthOf(entry, slide.frame, slide.size), summary->OfArea().mask_downsample,
                        slide.mpp);
    ReadMaskFile(mask,
                 [&](cv::Rect pixels, const cv::Mat& labels) { metrics.Add(pixels, labels); });
    return metrics.Finish();
  }

  const EvaluationSettings& settings_;
  ClassMap classes_;
  std::optional<AreaSegmenter> segmenter_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeMaskEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<MaskEvaluator>(settings);
}

}  // namespace cdscore
