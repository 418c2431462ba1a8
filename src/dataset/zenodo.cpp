#include "cdscore/dataset/zenodo.h"

#include <map>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/io/files_by_name.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table_reader.h"

namespace cdscore {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): the file decides the size.
constexpr char kSplitCsv[] = {
#embed "../../data/zenodo-split.csv" suffix(, 0)
};
constexpr char kPublishedApCsv[] = {
#embed "../../data/zenodo-published-ap.csv" suffix(, 0)
};
// NOLINTEND(modernize-avoid-c-arrays)

constexpr Mpp kZenodoMpp{0.23};

bool AnyHeader(const TableReader& /*table*/) { return true; }

struct PaperImage {
  std::string name;
  std::string split;
  int immune = 0;
};

// By NameKey().
const std::map<std::string, PaperImage>& PaperImages() {
  static const std::map<std::string, PaperImage> kImages = [] {
    std::map<std::string, PaperImage> images;
    for (TableReader table("zenodo-split.csv", kSplitCsv, AnyHeader, ""); table.Next();) {
      images[NameKey(table.Text(0))] = {std::string(table.Text(0)), std::string(table.Text(1)),
                                        static_cast<int>(table.Number(2))};
    }
    return images;
  }();
  return kImages;
}

std::string KeyOf(const fs::path& path) {
  return ReplaceAll(NameKey(BaseName(path)), "consensus", "");
}

}  // namespace

std::vector<DatasetEntry> ReadZenodoFolder(const fs::path& folder) {
  // The record spells one image's name with spaces, hyphens or underscores.
  FilesByName images(folder);
  FilesByName tables(folder);
  FilesByName consensus_tables(folder);
  std::set<fs::path> unused;
  for (const fs::path& path : ListFiles(folder, /*recursive=*/true)) {
    const std::string extension = Lower(path.extension().string());
    if (extension == ".tif" || extension == ".tiff") images.Add(KeyOf(path), path);
    if (extension != ".csv") continue;
    const bool is_consensus = KeyOf(path) != NameKey(BaseName(path));
    (is_consensus ? consensus_tables : tables).Add(KeyOf(path), path);
    unused.insert(path);
  }
  if (images.Names().empty())
    throw Error(folder, "has neither a manifest.csv nor TIFF regions beside CSV files; add one");
  std::vector<DatasetEntry> entries;
  std::vector<std::string> unlabelled;
  for (const std::string& key : images.Names()) {
    const fs::path image = images.Require(key, folder);
    std::optional<fs::path> cells = consensus_tables.Find(key);
    if (!cells) cells = tables.Find(key);
    if (!cells) {
      unlabelled.push_back(image.filename());
      continue;
    }
    unused.erase(*cells);
    const auto paper = PaperImages().find(key);
    const bool known = paper != PaperImages().end();
    const std::string name = known ? paper->second.name : BaseName(image);
    entries.push_back({.name = name,
                       .image = image,
                       .mpp = known ? std::optional(kZenodoMpp) : std::nullopt,
                       .split = known ? paper->second.split : "",
                       .group = name,
                       .stratum = known ? name.substr(0, name.find('_')) : "",
                       .cells = *cells});
  }
  if (!unlabelled.empty())
    throw Error(folder,
                "has images with no <name>.csv or <name>_consensus.csv: " + Join(unlabelled));
  std::vector<std::string> unused_names;
  for (const fs::path& path : unused) {
    if (PaperImages().contains(KeyOf(path)) && !images.Find(KeyOf(path)))
      throw Error(path, "has no image of its name; fetch the record again");
    unused_names.push_back(path.filename());
  }
  if (!unused.empty())
    LogWarning(Format("{}: not paired, so not used: {}", folder.string(), Join(unused_names)));
  return entries;
}

std::optional<int> PublishedImmuneCount(const std::string& name) {
  const auto found = PaperImages().find(NameKey(name));
  return found == PaperImages().end() ? std::nullopt : std::optional(found->second.immune);
}

std::optional<PerClass<double>> PublishedAp(const std::string& indication) {
  for (TableReader table("zenodo-published-ap.csv", kPublishedApCsv, AnyHeader, "");
       table.Next();) {
    if (table.Text(0) == "RetinaNet22" && table.Text(1) == indication) {
      return {{table.Number(2), table.Number(3), table.Number(4)}};
    }
  }
  return std::nullopt;
}

}  // namespace cdscore
