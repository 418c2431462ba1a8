#include "cdscore/evaluation/curve_sets.h"

#include <map>

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/files_by_name.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/result/file_names.h"
#include "cdscore/spatial/curve_matching.h"

namespace cdscore {
namespace {

FilesByName FindCurveFiles(const fs::path& path) {
  FilesByName files(path);
  const fs::path single = fs::is_directory(path) ? path / kCurveFile : path;
  if (!fs::is_directory(path) || fs::exists(single)) {
    files.Add(single.filename() == kCurveFile ? single.parent_path().filename().string()
                                              : BaseName(single),
              single);
    return files;
  }
  for (const auto& entry : fs::directory_iterator(path)) {
    if (fs::exists(entry.path() / kCurveFile))
      files.Add(entry.path().filename(), entry.path() / kCurveFile);
  }
  // The tables beside result folders are a cohort's, not curves.
  if (!files.Names().empty()) return files;
  for (const fs::path& file : ListFiles(path)) {
    if (Lower(file.extension().string()) == ".csv") files.Add(BaseName(file), file);
  }
  return files;
}

std::vector<NamedCurve> LoadSet(const fs::path& path) {
  const FilesByName files = FindCurveFiles(path);
  std::vector<NamedCurve> curves;
  for (const std::string& name : files.Names()) {
    const fs::path file = files.Require(name, path);
    NamedCurve named{name, file, ReadCurve(file)};
    named.series = ToSeries(named.stored.curve);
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

NameIndex ByPairingKey(const std::vector<NamedCurve>& curves) {
  NameIndex index;
  for (size_t i = 0; i < curves.size(); ++i) index.emplace(PairingKey(curves[i].name), i);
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
  const NameIndex firsts = ByPairingKey(loaded.sets[0]);
  const NameIndex seconds = ByPairingKey(loaded.sets[1]);
  if (pairs) {
    TableReader table(*pairs, {"first"});
    const auto index_in = [&](const NameIndex& set, std::string_view column) {
      const std::string name(table.Text(table.Require({column})));
      if (set.contains(PairingKey(name))) return set.at(PairingKey(name));
      table.Fail("there is no curve named " + Quoted(name));
    };
    while (table.Next())
      loaded.pairs.push_back({index_in(firsts, "first"), index_in(seconds, "second")});
  }
  for (size_t i = 0; !pairs && i < loaded.sets[0].size(); ++i) {
    if (const auto partner = seconds.find(PairingKey(loaded.sets[0][i].name));
        partner != seconds.end())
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
