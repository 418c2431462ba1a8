#pragma once

#include <memory>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace cdscore {

struct BoosterSettings {
  int depth = 3;
  int trees = 100;
  double learning_rate = 0.1;
  double gamma = 0;
  double min_child_weight = 1;
};

// XGBoost's binary classifier, on the calling thread. A row of floats is a case.
class Booster {
 public:
  Booster(const cv::Mat_<float>& rows, const std::vector<float>& labels,
          const BoosterSettings& settings);
  // From ToJson(). Throws an Error that names no file unless it fits rows of `columns` values.
  Booster(const std::string& json, int columns);

  // With the first `trees` trees, or all for 0. Safe from any thread.
  std::vector<float> Predict(const cv::Mat_<float>& rows, int trees = 0) const;
  // Each column's share of the mean gain of its splits.
  std::vector<double> Importance() const;
  std::string ToJson() const;

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
  int columns_;
};

}  // namespace cdscore
