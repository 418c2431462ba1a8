#pragma once

#include "cdscore/report/page.h"

namespace cdscore {

// From a list in agreement.json whose entries have `a`, `b` and the kappas.
Table KappaTable(const Json& pairs);
// Each rater's count and its difference from the mean of all, by class.
Table RaterCountTable(const Json& agreement);
std::string AgreementProtocolText(const Json& protocol);

Page AgreementReport(const Json& agreement);

}  // namespace cdscore
