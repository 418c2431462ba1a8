#include "cdscore/core/marker.h"

#include <set>

#include "cdscore/core/text.h"

namespace cdscore {

bool MarksImmuneCells(std::string_view marker) {
  // As NameKey() spells them.
  static const std::set<std::string> kOfTumors = {
      "ki67", "mki67", "mib1", "p16",  "p40",   "p53",   "p63",         "er",
      "pr",   "pgr",   "her2", "pdl1", "panck", "cam52", "cytokeratin", "ae1/ae3"};
  return !kOfTumors.contains(NameKey(marker)) && NameKeyWithoutNumber(marker) != "ck";
}

}  // namespace cdscore
