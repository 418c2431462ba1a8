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
    if (ToSeries(curves.emplace_back(name, file, Curve::Read(file)).curve).empty()) {
      LogWarning(file.string() + ": has no tissue near a front, and is left out");
      curves.pop_back();
    }
  }
  if (curves.empty())
    throw Error(path, "holds no infiltration curve; score slides with a tumor outline first");
  return curves;
}

std::optional<size_t> IndexOf(const std::vector<NamedCurve>& curves, std::string_view name) {
  const auto found = std::ranges::find_if(
      curves, [&](const NamedCurve& curve) { return Lower(curve.name) == Lower(name); });
  return found == curves.end() ? std::nullopt : std::optional<size_t>(found - curves.begin());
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
  const auto& [firsts, seconds] = loaded.sets;
  if (pairs) {
    TableReader table(*pairs, {"first"});
    const auto index_in = [&](const std::vector<NamedCurve>& set, std::string_view column) {
      const std::string_view name = table.Text(table.Require({column}));
      if (const std::optional<size_t> index = IndexOf(set, name)) return *index;
      table.Fail("there is no curve named " + Quoted(name));
    };
    while (table.Next())
      loaded.pairs.push_back({index_in(firsts, "first"), index_in(seconds, "second")});
  }
  for (size_t i = 0; !pairs && i < firsts.size(); ++i) {
    if (const std::optional<size_t> partner = IndexOf(seconds, firsts[i].name))
      loaded.pairs.emplace_back(i, *partner);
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
