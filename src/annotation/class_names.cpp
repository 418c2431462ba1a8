#include "cdscore/annotation/class_names.h"

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/options.h"

namespace cdscore {
namespace {

// As NameKey() spells them, less a final "cell" or "cells".
std::map<std::string, CellClass> KnownNames() {
  const std::map<CellClass, std::vector<std::string>> names = {
      {CellClass::kImmune,
       {"immune",       "lymphocyte",  "lymphocytes", "tlymphocyte", "t",           "til", "tils",
        "inflammatory", "cd3",         "cd3+",        "cd3+immune",  "cd3positive", "cd8", "cd8+",
        "cd8+immune",   "cd8positive", "positive",    "1+",          "2+",          "3+"}},
      {CellClass::kTumor,
       {"tumor", "tumour", "neoplastic", "malignant", "cancer", "epithelial", "healthyepithelial",
        "tumorpositive", "tumornegative"}},
      {CellClass::kOther,
       {"other", "nonspecified", "nontumor", "nontumour", "stroma", "stromal", "connective",
        "fibroblast", "endothelial", "muscle", "miscellaneous"}},
      {CellClass::kUnknown, {"", "unknown", "unclassified", "none", "nucleus", "negative"}},
      {CellClass::kDiverse, {"diverse"}}};
  std::map<std::string, CellClass> known;
  for (const auto& [type, spellings] : names) {
    for (const std::string& spelling : spellings) known[spelling] = type;
  }
  return known;
}

}  // namespace

void DeclareMarkerDefinitions(Options& options, MarkerDefinitions& definitions) {
  options.Add("define_marker", definitions, "A marker of your own, such as CD21=membrane,immune");
}

void DeclareClassMap(Options& options, ClassMap& classes) {
  options.Add("classes", classes, "Your own class names, such as lymphocyte=other");
}

int8_t PositiveNamed(std::string_view name) {
  const std::string key = NameKey(name);
  if (key.ends_with("negative")) return 0;
  const std::string call = key.substr(key.rfind(':') + 1);
  return key.ends_with("positive") || call == "1+" || call == "2+" || call == "3+" ? 1 : -1;
}

void RequireKnownTargets(const ClassMap& aliases, const ClassSet& classes) {
  for (const auto& [alias, target] : aliases) {
    if (classes.Find(target)) continue;
    throw UsageError(Format("classes: {} is not one of {}, unknown, diverse", Quoted(target),
                            Join(classes.Names())));
  }
}

std::optional<CellClass> ClassNamed(std::string_view name, const ClassMap& aliases,
                                    const ClassSet& classes) {
  static const std::map<std::string, CellClass> kKnown = KnownNames();
  std::string key = NameKey(name);
  for (const auto& [alias, target] : aliases) {
    if (NameKey(alias) == key) return classes.Find(target);
  }
  if (const std::optional<CellClass> type = classes.Find(name)) return type;
  if (key.ends_with("cells")) key.pop_back();
  if (key.ends_with("cell")) key.resize(key.size() - 4);
  if (const std::optional<CellClass> type = classes.Find(key)) return type;
  // QuPath adds the call to the class, as in "Stroma: 2+".
  if (const size_t colon = name.rfind(':');
      colon != std::string_view::npos && PositiveNamed(name) >= 0)
    return ClassNamed(name.substr(0, colon), aliases, classes);
  const auto found = kKnown.find(key);
  return found == kKnown.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace cdscore
