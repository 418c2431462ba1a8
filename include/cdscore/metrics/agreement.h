#pragma once

#include <span>
#include <string>
#include <vector>

#include "cdscore/metrics/tally.h"

namespace cdscore {

// Rows are one rater and columns the other; kNone holds the cells that one of them missed. The
// table for (b, a) is exactly the transpose of that for (a, b). A mark of class unknown or diverse,
// and its partner, stand under kUnknown and count for detection only.
Confusion RaterTable(Cells a, Cells b, MatchingProtocol protocol);

// De Raadt's three kappas for missing ratings, equations 5 to 7 of Wilm et al.
struct Kappas {
  Figure regular;   // missing a cell is a fourth class
  Figure listwise;  // only cells that both marked
  Figure gwet;      // the same, with chance taken from all that each marked
};
Kappas KappasOf(const Confusion& table);

// "poor", "slight", "fair", "moderate", "substantial" or "almost perfect".
std::string LandisKochWord(double kappa);

// Every cell that any rater marked, with at most one mark from each, at their mean place. It takes
// the class with the most votes, or diverse on a draw. The order of the raters does not matter.
Cells Consensus(std::vector<Cells> raters, MatchingProtocol protocol);

}  // namespace cdscore
