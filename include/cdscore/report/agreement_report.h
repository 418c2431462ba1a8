#pragma once

#include <string>
#include <vector>

#include "cdscore/report/page.h"
#include "cdscore/result/agreement_result.h"

namespace cdscore {

Table KappaTable(const std::vector<RaterPair>& pairs);

std::string ProtocolText(const AgreementResult& agreement);

Page AgreementReport(const AgreementResult& agreement);

}  // namespace cdscore
