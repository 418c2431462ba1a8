#include "cdscore/evaluation/evaluation_settings.h"

#include "cdscore/analysis/methods.h"

namespace cdscore {

void EvaluationSettings::Declare(Options& options) {
  options.Add("truth", truth,
              "The true cells or marks: a file, or a folder of files; or a PNG mask");
  options.Add("pred", predictions,
              "The predictions: a file of cells, a result folder, or a folder of either");
  options.Add("dataset", dataset,
              "A manifest or folder of labelled images, on which a model is run");
  options.Add("split", split, "The data set's split [test, if it has splits]")
      .OneOf({"train", "val", "test", "all"});
  comparison.Declare(options);
  labels.Declare(options);
  models.Declare(options);
  models.DeclareEpithelium(options);
  options.Add("method", area_method, "Judge this method of stain, and not a detector")
      .OneOf(AreaMethodNames());
  area.Declare(options);
  nodes.Declare(options);
  options.Add("baseline", baseline, "An earlier metrics.json; exit 1 if a figure is now worse")
      .Unrecorded();
  options.Add("tolerance", tolerance, "How much worse than the baseline is still as good")
      .Within(0, 1)
      .Unrecorded();
}

}  // namespace cdscore
