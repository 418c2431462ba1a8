#include "cdscore/cohort/manifest.h"

#include <algorithm>
#include <map>
#include <set>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files_by_name.h"
#include "cdscore/io/table_reader.h"

namespace cdscore {
namespace {

std::vector<int> PieceNumbers(const TableReader& table, std::string_view text) {
  std::vector<int> numbers;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(",; "), text.size());
    const std::optional<int> number = ParseWholeNumber(text.substr(0, end), 1);
    if (end > 0 && !number) {
      table.Fail(Format("exclude_pieces holds {}; give piece numbers such as 2;3",
                        Quoted(text.substr(0, end))));
    }
    if (number) numbers.push_back(*number);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return numbers;
}

// A column of yes and no must not exclude every slide.
std::string ExclusionReason(std::string_view text) {
  static const std::set<std::string> kNoReason = {"no", "n",  "false", "0",
                                                  "-",  "na", "n/a",   "none"};
  return kNoReason.contains(Lower(text)) ? "" : std::string(text);
}

// Free text could be a doubt as well as a consent, so it is refused.
bool IsAccepted(const TableReader& table, std::string_view text) {
  if (ExclusionReason(text).empty()) return false;
  if (Lower(text) == "x" || Lower(text) == "y") return true;
  const std::optional<bool> answer = ParseYesOrNo(text);
  if (!answer) table.Fail(Format("accept holds {}; write yes or no", Quoted(text)));
  return answer.value_or(false);
}

class ManifestReader {
 public:
  ManifestReader(const fs::path& path, Mpp coarsest)
      : coarsest_(coarsest), table_(path, {"slide", "image"}) {
    const std::set<std::optional<TableReader::Column>> known = {
        slide_, patient_, marker_, regions_, mpp_, pieces_, exclude_, accept_};
    for (TableReader::Column column = 0; column < std::ssize(table_.Header()); ++column) {
      if (!known.contains(column) && !table_.Header()[column].empty()) extras_.push_back(column);
    }
  }

  Manifest Read() {
    Manifest manifest;
    for (const TableReader::Column column : extras_)
      manifest.extra_columns.push_back(table_.Header()[column]);
    for (bool more = true; more;) {
      try {
        more = table_.Next();
        if (more) ReadRow(manifest.rows.emplace_back());
      } catch (const Error& error) {
        manifest.problems.emplace_back(error.what());
      }
    }
    return manifest;
  }

 private:
  void ReadRow(CohortRow& row) {
    row = {.slide_text = std::string(table_.Text(slide_)),
           .slide = table_.Path(slide_),
           .patient = std::string(table_.Text(patient_)),
           .marker = std::string(table_.Text(marker_)),
           .exclude = ExclusionReason(table_.Text(exclude_))};
    for (const TableReader::Column column : extras_) row.extras.emplace_back(table_.Text(column));
    if (!row.exclude.empty()) return;
    if (row.slide.empty()) table_.Fail("the slide is not named");
    const auto [first, is_new] = lines_.emplace(row.slide, table_.Line());
    if (!is_new)
      table_.Fail(Format("{} is a duplicate of line {}", Quoted(row.slide_text), first->second));
    if (patient_ && row.patient.empty()) table_.Fail(Quoted(row.slide_text) + " has no patient");
    if (!table_.Text(regions_).empty()) row.regions = table_.Path(regions_);
    row.accept = IsAccepted(table_, table_.Text(accept_));
    row.excluded_pieces = PieceNumbers(table_, table_.Text(pieces_));
    if (const std::optional<double> mpp = table_.OptionalNumber(mpp_)) {
      if (!IsScorable({*mpp}, coarsest_))
        table_.Fail(
            Format("the mpp of {} is outside {}", Quoted(row.slide_text), RangeUpTo(coarsest_)));
      row.mpp = Mpp{*mpp};
    }
  }

  Mpp coarsest_;
  TableReader table_;
  std::optional<TableReader::Column> slide_ = table_.Require({"slide", "image"});
  std::optional<TableReader::Column> patient_ = table_.Find({"patient"});
  std::optional<TableReader::Column> marker_ = table_.Find({"marker"});
  std::optional<TableReader::Column> regions_ = table_.Find({"regions"});
  std::optional<TableReader::Column> mpp_ = table_.Find({"mpp"});
  std::optional<TableReader::Column> pieces_ = table_.Find({"exclude_pieces"});
  std::optional<TableReader::Column> exclude_ = table_.Find({"exclude"});
  std::optional<TableReader::Column> accept_ = table_.Find({"accept"});
  std::vector<TableReader::Column> extras_;
  std::map<fs::path, int> lines_;
};

Manifest ReadFolder(const fs::path& folder) {
  Manifest manifest;
  FilesByName outlines(folder);
  for (const fs::path& file : ListFiles(folder)) {
    if (IsNamedLikeSlide(file)) manifest.rows.push_back({file.filename(), file});
    if (IsNamedLikeOutlines(file)) outlines.Add(AnnotationName(file), file);
  }
  for (CohortRow& row : manifest.rows) {
    try {
      row.regions = outlines.Find(BaseName(row.slide));
    } catch (const Error& error) {
      manifest.problems.emplace_back(error.what());
    }
  }
  return manifest;
}

// Slides of one name, and those named like the cohort's own files, get a suffix from their path.
void NameFolders(std::vector<CohortRow>& rows) {
  std::map<std::string, int> uses = {{"plots", 1}, {"slurm", 1}};
  for (const CohortRow& row : rows) ++uses[Lower(FolderNameOf(row.slide))];
  for (CohortRow& row : rows) {
    row.name = FolderNameOf(row.slide);
    row.other_name = row.name + "-" + Sha256(row.slide_text).substr(0, 8);
    if (uses[Lower(row.name)] > 1) std::swap(row.name, row.other_name);
  }
}

}  // namespace

Json Manifest::ExtrasOf(const CohortRow& row) const {
  Json extras = Json::object();
  for (size_t i = 0; i < extra_columns.size(); ++i) {
    std::string name = extra_columns[i];
    while (extras.contains(name)) name += "_";
    extras[name] = i < row.extras.size() ? row.extras[i] : "";
  }
  return extras;
}

Manifest Manifest::Read(const fs::path& path, const std::string& default_marker, Mpp coarsest) {
  Manifest manifest =
      fs::is_directory(path) ? ReadFolder(path) : ManifestReader(path, coarsest).Read();
  if (manifest.rows.empty() && manifest.problems.empty())
    throw Error(path, "holds no slides; check the path");
  NameFolders(manifest.rows);
  std::map<std::string, std::string> spellings;
  std::map<std::string, int> slides_of;
  for (CohortRow& row : manifest.rows) {
    if (row.marker.empty()) row.marker = default_marker;
    row.marker = spellings.emplace(NameKey(row.marker), row.marker).first->second;
    if (row.patient.empty()) row.patient = row.name;
    slides_of[row.patient] += row.exclude.empty() ? 1 : 0;
  }
  for (const CohortRow& row : manifest.rows) {
    if (row.marker.empty() && row.exclude.empty() && slides_of[row.patient] > 1) {
      manifest.problems.push_back(Format("{}: patient {} has several slides, so {} needs a marker",
                                         path.string(), Quoted(row.patient),
                                         Quoted(row.slide_text)));
    }
  }
  return manifest;
}

}  // namespace cdscore
