#include "cdscore/nodes/booster.h"

#include <xgboost/c_api.h>
#include <numeric>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/json.h"

namespace cdscore {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

void Check(int status) {
  if (status == 0) return;
  const std::string message = XGBGetLastError();
  throw Error("XGBoost failed: " + message.substr(0, message.find('\n')));
}

Handle MatrixOf(const cv::Mat_<float>& rows) {
  const cv::Mat_<float> plain = rows.clone();
  DMatrixHandle matrix = nullptr;
  Check(XGDMatrixCreateFromMat_omp(plain[0], plain.rows, plain.cols, NAN, &matrix, 1));
  return {matrix, XGDMatrixFree};
}

Handle NewBooster() {
  Check(XGBSetGlobalConfig(R"({"verbosity": 0, "nthread": 1})"));
  BoosterHandle booster = nullptr;
  Check(XGBoosterCreate(nullptr, 0, &booster));
  Check(XGBoosterSetParam(booster, "nthread", "1"));
  return {booster, XGBoosterFree};
}

// XGBoost follows a tree's indices without checking them.
bool IsSoundTree(const Json& tree, int columns) {
  const size_t nodes = At(tree, "/left_children").size();
  for (size_t node = 0; node < nodes; ++node) {
    const auto at = [&](const char* list) {
      return NumberAt(tree, std::string("/") + list + "/" + std::to_string(node)).value_or(-2);
    };
    const auto is_later = [&](double child) {
      return child > static_cast<double>(node) && child < static_cast<double>(nodes);
    };
    const bool is_leaf = at("left_children") == -1 && at("right_children") == -1;
    const bool splits = is_later(at("left_children")) &&
                        at("right_children") == at("left_children") + 1 &&
                        is_later(at("right_children"));
    const bool has_parent =
        node == 0 || (at("parents") >= 0 && at("parents") < static_cast<double>(node));
    if (!(is_leaf || splits) || !has_parent || at("split_indices") < 0 ||
        at("split_indices") >= columns || at("split_type") != 0)
      return false;
  }
  return nodes > 0 && TextAt(tree, "/tree_param/num_nodes") == std::to_string(nodes) &&
         TextAt(tree, "/tree_param/size_leaf_vector") == "1";
}

void RequireSoundTrees(const std::string& json, int columns) {
  const Json learner = At(ParseJson(json, "its trees"), "/learner");
  const Json& model = At(learner, "/gradient_booster/model");
  const Json& trees = At(model, "/trees");
  bool sound = trees.is_array() && TextAt(learner, "/gradient_booster/name") == "gbtree" &&
               TextAt(learner, "/objective/name") == "binary:logistic" &&
               TextAt(learner, "/learner_model_param/num_feature") == std::to_string(columns) &&
               TextAt(learner, "/learner_model_param/num_class") == "0" &&
               TextAt(learner, "/learner_model_param/num_target") == "1" &&
               At(model, "/tree_info") == Json(std::vector(trees.size(), 0)) &&
               At(model, "/iteration_indptr").size() == trees.size() + 1;
  for (size_t i = 0; sound && i <= trees.size(); ++i) {
    sound = At(model, "/iteration_indptr/" + std::to_string(i)) == i &&
            (i == trees.size() || (At(trees[i], "/id") == i && IsSoundTree(trees[i], columns)));
  }
  if (!sound) throw Error("its trees are damaged");
}

}  // namespace

Booster::Booster(const cv::Mat_<float>& rows, const std::vector<float>& labels,
                 const BoosterSettings& settings)
    : handle_(NewBooster()), columns_(rows.cols) {
  const Handle matrix = MatrixOf(rows);
  const Json array = {{"data", {reinterpret_cast<uintptr_t>(labels.data()), true}},
                      {"shape", {labels.size()}},
                      {"typestr", "<f4"},
                      {"version", 3}};
  Check(XGDMatrixSetInfoFromInterface(matrix.get(), "label", array.dump().c_str()));
  const auto set = [&](const char* name, const std::string& value) {
    Check(XGBoosterSetParam(handle_.get(), name, value.c_str()));
  };
  set("objective", "binary:logistic");
  set("max_bin", "64");
  set("base_score", "0.5");
  set("colsample_bytree", "0.8");
  set("seed", "0");
  set("num_feature", std::to_string(columns_));
  set("max_depth", std::to_string(settings.depth));
  set("eta", FormatNumber(settings.learning_rate, 9));
  set("gamma", FormatNumber(settings.gamma, 9));
  set("min_child_weight", FormatNumber(settings.min_child_weight, 9));
  ThrowIfInterrupted();
  for (int tree = 0; tree < settings.trees; ++tree)
    Check(XGBoosterUpdateOneIter(handle_.get(), tree, matrix.get()));
}

Booster::Booster(const std::string& json, int columns) : handle_(NewBooster()), columns_(columns) {
  RequireSoundTrees(json, columns);
  Check(XGBoosterLoadModelFromBuffer(handle_.get(), json.data(), json.size()));
}

std::vector<float> Booster::Predict(const cv::Mat_<float>& rows, int trees) const {
  if (rows.empty()) return {};
  const Json config = {{"type", 0},
                       {"training", false},
                       {"iteration_begin", 0},
                       {"iteration_end", trees},
                       {"strict_shape", false}};
  const bst_ulong* shape = nullptr;
  bst_ulong dimensions = 0;
  const float* scores = nullptr;
  Check(XGBoosterPredictFromDMatrix(handle_.get(), MatrixOf(rows).get(), config.dump().c_str(),
                                    &shape, &dimensions, &scores));
  return {scores, scores + rows.rows};
}

std::vector<double> Booster::Importance() const {
  bst_ulong count = 0;
  const char** names = nullptr;
  bst_ulong dimensions = 0;
  const bst_ulong* shape = nullptr;
  const float* gains = nullptr;
  Check(XGBoosterFeatureScore(handle_.get(), R"({"importance_type": "gain"})", &count, &names,
                              &dimensions, &shape, &gains));
  std::vector<double> importance(columns_);
  // Columns are named f0, f1 and so on; one that no tree uses is not listed.
  for (size_t i = 0; i < count; ++i)
    importance.at(std::stoul(names[i] + 1)) = gains[i] / std::reduce(gains, gains + count, 0.0);
  return importance;
}

std::string Booster::ToJson() const {
  bst_ulong length = 0;
  const char* text = nullptr;
  Check(XGBoosterSaveModelToBuffer(handle_.get(), R"({"format": "json"})", &length, &text));
  return {text, length};
}

}  // namespace cdscore
