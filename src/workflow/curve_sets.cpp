#include "cdscore/workflow/curve_sets.h"

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/spatial/curve_matching.h"

namespace cdscore {
namespace {

constexpr const char* kCurveFile = "curve.csv";

std::map<std::string, fs::path> FindCurveFiles(const fs::path& path) {
  const fs::path single = fs::is_directory(path) ? path / kCurveFile : path;
  if (!fs::is_directory(path) || fs::exists(single)) {
    return {{single.filename() == kCurveFile ? single.parent_path().filename().string()
                                             : BaseName(single),
             single}};
  }
  std::map<std::string, fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (fs::exists(entry.path() / kCurveFile))
      files[entry.path().filename()] = entry.path() / kCurveFile;
  }
  // The tables beside result folders are a cohort's, not curves.
  if (!files.empty()) return files;
  for (const fs::path& file : ListFiles(path)) {
    if (Lower(file.extension().string()) == ".csv") files[BaseName(file)] = file;
  }
  return files;
}

std::vector<NamedCurve> LoadSet(const fs::path& path) {
  std::vector<NamedCurve> curves;
  for (const auto& [name, file] : FindCurveFiles(path)) {
    NamedCurve named{name, file, Curve::Read(file)};
    named.series = ToSeries(named.curve);
    if (named.series.empty()) {
      LogWarning(file.string() + ": has no tissue near a front, and is left out");
    } else {
      curves.push_back(std::move(named));
    }
  }
  if (curves.empty())
    throw Error(path, "holds no infiltration curve; score slides with a tumor outline first");
  return curves;
}

using NameIndex = std::map<std::string, size_t>;

NameIndex ByLowerName(const std::vector<NamedCurve>& curves) {
  NameIndex index;
  for (size_t i = 0; i < curves.size(); ++i) index.emplace(Lower(curves[i].name), i);
  return index;
}

}  // namespace

void CurveSetSettings::Declare(Options& options) {
  options.Add("first", first, "A folder of results or of curve tables, or one curve").Positional();
  options.Add("second", second, "Another such set").Positional();
  options.Add("pairs", pairs, "A table with the columns first and second [curves pair by name]");
}

CurveSets CurveSetSettings::Load() const {
  if (first.empty() || second.empty()) throw UsageError("give two sets of curves");
  CurveSets loaded{{LoadSet(first), LoadSet(second)}};
  const NameIndex firsts = ByLowerName(loaded.sets[0]);
  const NameIndex seconds = ByLowerName(loaded.sets[1]);
  if (pairs) {
    TableReader table(*pairs, {"first"});
    const auto index_in = [&](const NameIndex& set, std::string_view column) {
      const std::string_view name = table.Text(table.Require({column}));
      if (set.contains(Lower(name))) return set.at(Lower(name));
      table.Fail("there is no curve named " + Quoted(name));
    };
    while (table.Next())
      loaded.pairs.push_back({index_in(firsts, "first"), index_in(seconds, "second")});
  }
  for (size_t i = 0; !pairs && i < loaded.sets[0].size(); ++i) {
    if (const auto partner = seconds.find(Lower(loaded.sets[0][i].name)); partner != seconds.end())
      loaded.pairs.emplace_back(i, partner->second);
  }
  if (loaded.pairs.empty())
    LogWarning("no two curves have the same name, so none are paired; give --pairs");
  loaded.fingerprints.push_back(loaded.pairs);
  for (const std::vector<NamedCurve>& set : loaded.sets) {
    for (const NamedCurve& curve : set)
      loaded.fingerprints.push_back({curve.name, Fingerprint(curve.file)});
  }
  return loaded;
}

}  // namespace cdscore
