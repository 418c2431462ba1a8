#include <memory>
#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/dataset.h"
#include "cdscore/dataset/epithelium_labels.h"
#include "cdscore/detect/epithelium_map.h"
#include "cdscore/evaluation/evaluator.h"
#include "cdscore/report/comparison.h"
#include "cdscore/result/evaluation_results.h"

namespace cdscore {
namespace {

struct JudgedPixels {
  std::string group;
  BinaryTable pixels;
};

NamedFigures PixelRates(const std::vector<const JudgedPixels*>& images) {
  BinaryTable all;
  for (const JudgedPixels* image : images) all += image->pixels;
  const auto right = static_cast<double>(all.tp + all.tn);
  return {{"pixels.accuracy", Ratio(right, right + static_cast<double>(all.fp + all.fn))},
          {"pixels.sensitivity", all.Recall()},
          {"pixels.specificity", all.Specificity()},
          {"pixels.dice", all.F1()}};
}

class EpitheliumEvaluator : public Evaluator {
 public:
  explicit EpitheliumEvaluator(const ModelSettings& settings)
      : loaded_(LoadEpitheliumModel(settings.models.at(0))),
        identity_(settings.IdentityOf(ResultKind::kArea, "epithelium", {&loaded_}, Json::object())),
        runtime_(settings.RuntimeOf(loaded_.model, identity_)) {}

  MethodIdentity Identity() const override { return identity_; }

  Evaluation Run(const EvaluationTask& task) const override {
    std::vector<JudgedPixels> images(task.cases.size());
    task.ForEachCase([&](size_t i) { images[i] = Judge(task.cases[i].entry); });
    EvaluationBasics evaluation{task.protocol, task.warnings,
                                WithIntervals(images, &JudgedPixels::group, PixelRates)};
    evaluation.protocol.model.emplace(ModelRecord::Of(loaded_)).precision = identity_.Precision();
    Table by_image{{"image", "group", "accuracy", "sensitivity", "specificity", "dice"}};
    for (size_t i = 0; i < images.size(); ++i) {
      std::vector<Json>& row =
          by_image.rows.emplace_back(std::vector<Json>{task.cases[i].entry.name, images[i].group});
      for (const NamedFigure& figure : PixelRates({&images[i]}))
        row.push_back(OrNull(figure.value));
    }
    const std::string protocol =
        Format("{} {}", SampleText(evaluation.protocol), IntervalText(evaluation.protocol));
    Page report("Epithelium against the truth", protocol);
    report.Warnings(evaluation.warnings);
    report.AddTable(FigureTable(evaluation.figures));
    report.AddTable(by_image);
    return {evaluation.figures,
            BasicsRecord(evaluation),
            report,
            by_image,
            Format("{}\n{}\n", ToText(FigureTable(evaluation.figures)), protocol),
            evaluation.warnings};
  }

 private:
  // The map as `detect` makes it, but of the whole image: the truth says what is to be judged.
  JudgedPixels Judge(const DatasetEntry& entry) const {
    if (entry.mask.empty())
      throw Error(entry.image, "has no mask in the manifest; give it one, or a file of outlines");
    const Slide slide(entry.image);
    const TissueDetection detected = TissueDetection::Of(slide, entry.mpp);
    const EpitheliumTruth truth =
        EpitheliumTruth::Read(entry.mask, slide.Info().size, slide.Frame(detected.mpp));
    const Mask all{detected.tissue.raster, cv::Mat(detected.tissue.raster.size, CV_8U, 255)};
    const Mask found =
        EpitheliumMap(loaded_.model, *runtime_, detected.slide, detected.mpp, all).Within(all);
    const auto [columns, rows] = all.raster.IndicesOf({{}, truth.judged.size()}, 1);
    JudgedPixels judged{entry.group};
    for (int y = 0; y < truth.judged.rows; ++y) {
      for (int x = 0; x < truth.judged.cols; ++x) {
        if (truth.judged.at<uint8_t>(y, x) != 0)
          judged.pixels.Count(truth.epithelium.at<uint8_t>(y, x) != 0,
                              found.pixels.at<uint8_t>(rows[y], columns[x]) != 0);
      }
    }
    return judged;
  }

  LoadedModel loaded_;
  MethodIdentity identity_;
  std::unique_ptr<Runtime> runtime_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeEpitheliumEvaluator(const EvaluationSettings& settings) {
  return std::make_unique<EpitheliumEvaluator>(settings.models);
}

}  // namespace cdscore
