#include "cdscore/dataset/dataset.h"

#include <algorithm>
#include <map>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/dataset/zenodo.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/io/table_reader.h"

namespace cdscore {
namespace {

std::string SplitNamed(const TableReader& table, std::string_view text) {
  const std::string word = Lower(text);
  if (word.empty()) return "";
  if (word == "train" || word == "training") return "train";
  if (word == "val" || word == "valid" || word == "validation") return "val";
  if (word == "test" || word == "testing") return "test";
  table.Fail(Format("the split {} is not train, val or test", Quoted(text)));
}

std::vector<DatasetEntry> ReadManifest(const fs::path& path, const LabelSettings& labels,
                                       Mpp coarsest) {
  TableReader table(path, {"image", "slide"});
  const auto image = table.Require({"image", "slide"});
  const auto cells = labels.cells_column == LabelSettings().cells_column
                         ? table.Find({labels.cells_column})
                         : table.Require({labels.cells_column});
  const auto mpp = table.Find({"mpp"});
  const auto split = table.Find({"split"});
  const auto group = table.Find({"group", "patient"});
  const auto stratum = table.Find({"indication", "organ"});
  const auto regions = table.Find({"regions"});
  const auto count = table.Find({"count"});
  const auto mask = table.Find({"mask"});
  const auto has_node = table.Find({"has_node"});
  std::vector<DatasetEntry> entries;
  std::map<std::pair<fs::path, fs::path>, int> lines;
  while (table.Next()) {
    DatasetEntry entry{.name = BaseName(table.Path(image)),
                       .image = table.Path(image),
                       .split = SplitNamed(table, table.Text(split)),
                       .group = std::string(table.Text(group)),
                       .stratum = std::string(table.Text(stratum)),
                       .cells = table.Path(cells),
                       .regions = table.Path(regions),
                       .mask = table.Path(mask),
                       .has_node = ParseYesOrNo(table.Text(has_node))};
    if (!entry.has_node && !table.Text(has_node).empty())
      table.Fail("has_node is neither yes nor no");
    if (entry.image.empty()) table.Fail("the image is not named");
    const auto [first, is_new] = lines.insert({{entry.image, entry.regions}, table.Line()});
    if (!is_new) table.Fail(Format("the image is also on line {}", first->second));
    if (entry.group.empty()) entry.group = table.Text(image);
    if (const std::optional<double> value = table.OptionalNumber(mpp)) {
      entry.mpp = Mpp{*value};
      if (!IsScorable(Mpp{*value}, coarsest))
        table.Fail(std::string("the mpp is outside ") + RangeUpTo(coarsest));
    }
    if (const std::optional<double> value = table.OptionalNumber(count)) {
      entry.count = ParseWholeNumber(FormatNumber(*value, 9), 0);
      if (!entry.count) table.Fail("the count is not a whole number from 0 up");
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace

void LabelSettings::Declare(Options& options) {
  DeclareClassMap(options, classes);
  options.Add("complete", complete, "The classes that the labels mark wherever they occur [all]");
  options.Add("cells_column", cells_column, "The manifest's column that names the cell files");
  options.Add("mask_value", mask_value, "The value that marks lymphocytes in masks with several")
      .Within(1, 65535);
  options.Add("marker", marker, "The IHC marker; with one such as Ki-67, no cell is immune");
  DeclareMarkerDefinitions(options, own_markers);
}

PerClass<bool> LabelSettings::CompleteClasses(const ClassSet& among) const {
  PerClass<bool> flags = kEveryClass;
  if (!complete) return flags;
  for (const CellClass type : among.Own().empty() ? among.Columns() : among.Classes())
    flags[Index(type)] = false;
  for (const std::string& name : *complete) flags[Index(among.Require(name, "complete"))] = true;
  return flags;
}

Dataset ReadDataset(const fs::path& path, const LabelSettings& labels, std::optional<Mpp> mpp,
                    Mpp coarsest) {
  const bool folder = fs::is_directory(path);
  const fs::path manifest = folder ? path / "manifest.csv" : path;
  Dataset dataset{manifest.stem() == "manifest" ? manifest.parent_path().filename() : path.stem()};
  if (folder && !fs::exists(manifest)) {
    dataset.entries = ReadZenodoFolder(path);
    dataset.is_zenodo = true;
  } else if (IsNamedLikeSlide(path)) {
    dataset.entries = {{.name = dataset.name, .image = path, .group = dataset.name}};
  } else {
    dataset.entries = ReadManifest(manifest, labels, coarsest);
  }
  if (dataset.entries.empty()) throw Error(path, "lists no images; add some");
  for (DatasetEntry& entry : dataset.entries) {
    if (mpp) entry.mpp = mpp;
  }
  return dataset;
}

}  // namespace cdscore
