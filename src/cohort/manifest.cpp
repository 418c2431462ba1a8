#include "cdscore/cohort/manifest.h"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "cdscore/cohort/manifest_columns.h"
#include "cdscore/core/format.h"
#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files_by_name.h"
#include "cdscore/io/table.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/slide/slide_paths.h"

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
      : coarsest_(coarsest),
        table_(path, ReadUtf8(path), ManifestColumns::NamesSlides, "a column 'slide'") {}

  Manifest Read() {
    Manifest manifest{.meanings = columns_.Meanings()};
    for (const TableReader::Column column : columns_.Further())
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
  using enum ManifestColumn;

  std::string_view Text(ManifestColumn column) const { return table_.Text(columns_[column]); }

  void ReadRow(CohortRow& row) {
    row = {.slide_text = std::string(Text(kSlide)),
           .slide = table_.Path(columns_[kSlide]),
           .patient = std::string(Text(kPatient)),
           .marker = std::string(Text(kMarker)),
           .exclude = ExclusionReason(Text(kExclude))};
    if (!row.slide.has_filename()) row.slide = row.slide.parent_path();
    for (const TableReader::Column column : columns_.Further())
      row.extras.emplace_back(table_.Text(column));
    if (!row.exclude.empty()) return;
    if (row.slide.empty()) table_.Fail("the slide is not named");
    if (!Text(kScene).empty()) {
      row.scene = ParseWholeNumber(Text(kScene), 1);
      if (!row.scene)
        table_.Fail(Format("scene holds {}; give a number from 1", Quoted(Text(kScene))));
    }
    RequireNewScan(row);
    if (columns_[kPatient] && row.patient.empty())
      table_.Fail(Quoted(row.slide_text) + " has no patient");
    if (!Text(kRegions).empty()) row.regions = table_.Path(columns_[kRegions]);
    row.accept = IsAccepted(table_, Text(kAccept));
    row.excluded_pieces = PieceNumbers(table_, Text(kExcludePieces));
    if (const std::optional<double> mpp = table_.OptionalNumber(columns_[kMpp])) {
      if (!IsScorable({*mpp}, coarsest_))
        table_.Fail(
            Format("the mpp of {} is outside {}", Quoted(row.slide_text), RangeUpTo(coarsest_)));
      row.mpp = Mpp{*mpp};
    }
    RequireOneSpelling(row.patient);
  }

  // Any file of a DICOM series opens all of it.
  void RequireNewScan(const CohortRow& row) {
    const std::string series = DicomSeriesOf(row.slide);
    const fs::path scan = series.empty() ? row.slide : row.slide.parent_path() / series;
    const auto [first, is_new] =
        lines_.emplace(std::pair(scan, row.scene.value_or(1)), table_.Line());
    if (!is_new)
      table_.Fail(Format("{} is a duplicate of line {}", Quoted(row.slide_text), first->second));
  }

  // Spreadsheets drop leading zeros, and only the user knows whether these are two people.
  void RequireOneSpelling(const std::string& patient) {
    static const std::regex kLeadingZeros("(^|[^0-9])0+([0-9])");
    const std::string key = std::regex_replace(Lower(patient), kLeadingZeros, "$1$2");
    const std::string& first = spellings_.emplace(key, patient).first->second;
    if (first != patient)
      table_.Fail(
          Format("the patients {} and {} differ only in letter case or leading zeros; spell them "
                 "alike or, if they are two, further apart",
                 Quoted(first), Quoted(patient)));
  }

  Mpp coarsest_;
  TableReader table_;
  ManifestColumns columns_{table_};
  std::map<std::pair<fs::path, int>, int> lines_;
  std::map<std::string, std::string> spellings_;
};

Manifest ReadFolder(const fs::path& folder) {
  Manifest manifest;
  FilesByName outlines(folder);
  for (const fs::path& file : ListFiles(folder)) {
    if (IsNamedLikeOutlines(file)) outlines.Add(AnnotationName(file), file);
  }
  for (const fs::path& slide : SlidesIn(folder)) {
    CohortRow& row = manifest.rows.emplace_back(slide.filename(), slide);
    try {
      if (!IsUtf8(row.slide_text)) throw Error(slide, "has a name that is not UTF-8; rename it");
      row.regions = outlines.Find(BaseName(slide));
    } catch (const Error& error) {
      manifest.problems.emplace_back(error.what());
    }
  }
  return manifest;
}

// Slides of one name, and those named like the cohort's own files, get a suffix from their path.
void NameFolders(std::vector<CohortRow>& rows) {
  std::map<std::string, int> uses = {{"plots", 1}, {"slurm", 1}};
  for (const CohortRow& row : rows) uses[Lower(FolderNameOf(row.slide))] += row.scene > 1 ? 0 : 1;
  for (CohortRow& row : rows) {
    row.name = FolderNameOf(row.slide);
    row.other_name = row.name + "-" + Sha256(row.slide_text).substr(0, 8);
    if (row.scene > 1) row.name = row.other_name += Format("-scene-{}", row.scene.value_or(0));
    if (uses[Lower(row.name)] > 1) std::swap(row.name, row.other_name);
  }
}

}  // namespace

bool CohortRow::IsMarkedHe() const { return NameKey(marker) == "he" || NameKey(marker) == "h&e"; }

Json Manifest::ExtrasOf(const CohortRow& row) const {
  Json extras = Json::object();
  for (size_t i = 0; i < extra_columns.size(); ++i) {
    std::string name = extra_columns[i];
    while (extras.contains(name)) name += "_";
    extras[name] = i < row.extras.size() ? row.extras[i] : "";
  }
  return extras;
}

std::string Manifest::Describe() const {
  std::set<std::string> patients;
  std::set<std::string> markers;
  for (const CohortRow& row : rows) {
    if (!row.exclude.empty()) continue;
    patients.insert(row.patient);
    if (!row.marker.empty()) markers.insert(row.marker);
  }
  Table columns{{"column", "read as"}};
  for (const auto& [header, meaning] : meanings) columns.rows.push_back({header, meaning});
  const std::string names =
      markers.empty() ? "" : Format(" ({})", Join(std::vector(markers.begin(), markers.end())));
  const auto excluded = std::ssize(rows) - std::ranges::count(rows, "", &CohortRow::exclude);
  return Format("{}{} slides, {} of them excluded; {} patients; {} markers{}.\n",
                meanings.empty() ? "" : ToText(columns), rows.size(), excluded, patients.size(),
                markers.size(), names);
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
    row.marker = spellings.emplace(MarkerKey(row.marker), row.marker).first->second;
    // The scenes of a file lie on one glass.
    if (row.patient.empty()) row.patient = row.scene > 1 ? FolderNameOf(row.slide) : row.name;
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
