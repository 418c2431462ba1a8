#pragma once

#include "cdscore/report/page.h"

namespace cdscore {

// `history` is that of training.json, and `kept` the entry of it that describes the stored model.

// Figures by data set; when fine-tuning, before and after.
Table ValidationTable(const Json& history, const Json& kept);

// `verdict` says whether fine-tuning helped; it may be empty.
Page TrainingReport(const std::string& model_name, const Json& history, const Json& kept,
                    const std::string& verdict, const std::vector<std::string>& warnings);

}  // namespace cdscore
