#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/training_record.h"

namespace cdscore {

// Figures by data set of the epoch that was `kept`; when fine-tuning, before and after.
Table ValidationTable(const std::vector<Epoch>& history, const Epoch& kept);

// `verdict` says whether fine-tuning helped; it may be empty.
Page TrainingReport(const std::string& model_name, const std::vector<Epoch>& history,
                    const Epoch& kept, const std::string& verdict,
                    const std::vector<std::string>& warnings);

}  // namespace cdscore
