#include "cdscore/workflow/cohort.h"

#include <tbb/parallel_for.h>
#include <regex>

#include "cdscore/batch/patients.h"
#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/scoring.h"

#include <algorithm>

namespace cdscore {
namespace {

// Holds for each slide a lock, and a note of its fingerprint and its last failure.
constexpr const char* kNotesFolder = ".cohort";

// A record that is missing or damaged only means that the work is still to do.
Json RecordOrNull(const fs::path& path) {
  try {
    return fs::exists(path) ? ReadRecord(path) : Json();
  } catch (const Error&) {
    return nullptr;
  }
}

Json StampOf(const fs::path& file) {
  std::error_code missing;
  const auto changed = fs::last_write_time(file, missing);
  return missing ? Json() : Json{fs::file_size(file, missing), changed.time_since_epoch().count()};
}

std::string FingerprintOrEmpty(const fs::path& file) {
  try {
    return Fingerprint(file);
  } catch (const Error&) {
    return "";
  }
}

// A slide that has been archived keeps its result, wherever the manifest now says that it lies.
std::string SlideFingerprint(const CohortRow& row, const Json& note, const Json& summary) {
  const Json stamp = StampOf(row.slide);
  if (stamp.is_null()) {
    return summary.contains("slide_fingerprint") ? TextAt(summary, "/slide_fingerprint")
                                                 : TextAt(note, "/fingerprint");
  }
  const bool untouched = TextAt(note, "/slide") == row.slide_text && At(note, "/stamp") == stamp;
  return untouched ? TextAt(note, "/fingerprint") : FingerprintOrEmpty(row.slide);
}

// A result is this cohort's to replace only if it was made for this very row.
bool IsOwn(const CohortRow& row, const Json& note) {
  return TextAt(note, "/slide") == row.slide_text && At(note, "/foreign") != true;
}

Json FreshNote(const CohortRow& row, const Json& note, const Json& summary) {
  // The stamp comes first, so that a slide which changes meanwhile is looked at again.
  const Json stamp = StampOf(row.slide);
  return {{"format_version", kFormatVersion},
          {"slide", row.slide_text},
          {"stamp", stamp},
          {"fingerprint", SlideFingerprint(row, note, summary)}};
}

// What is missing is made again. That takes the slide, so without it only the figures' files count.
bool HasItsFiles(const CohortRow& row, const fs::path& folder, const Json& record) {
  const auto files = At(record, "/files").items();
  return std::all_of(files.begin(), files.end(), [&](const auto& file) {
    return fs::exists(folder / file.key()) ||
           (!file.key().ends_with(".csv") && !fs::exists(row.slide));
  });
}

// Only a file that is younger than its record is read.
bool HasEditedCells(const fs::path& folder, const Json& summary) {
  const fs::path cells = folder / kCellsFile;
  return At(summary, "/files").contains(kCellsFile) &&
         fs::last_write_time(cells) > fs::last_write_time(folder / kSummaryFile) &&
         !IsUntouched(folder, summary, kCellsFile);
}

}  // namespace

Cohort::Cohort(const fs::path& manifest, fs::path folder, DetectSettings settings, Json identity,
               Mpp coarsest)
    : folder_(std::move(folder)), settings_(std::move(settings)), identity_(std::move(identity)) {
  if (manifest.empty()) throw UsageError("give the cohort's manifest, or a folder of slides");
  if (!settings_.scoring.excluded_pieces.empty())
    throw UsageError("in a cohort, pieces are excluded in the manifest's exclude_pieces column");
  manifest_ = Manifest::Read(manifest, settings_.marker, coarsest);
  for (CohortRow& row : manifest_.rows) KeepEarlierFolder(row);
}

// A slide's folder is named otherwise once the manifest has a namesake of it.
void Cohort::KeepEarlierFolder(CohortRow& row) const {
  CohortRow earlier = row;
  earlier.name = row.other_name;
  if (fs::exists(FolderOf(row)) || !fs::exists(FolderOf(earlier))) return;
  const auto [note, summary] = EarlierOf(earlier);
  if (note.is_null() ? TextAt(summary, "/config/slides/0") == row.slide : IsOwn(row, note))
    row.name = earlier.name;
}

void Cohort::CreateFolder() const { fs::create_directories(folder_ / kNotesFolder); }

Json Cohort::Method(const std::vector<SlideState>& states) const {
  Json method = {{"results_version", identity_.value("results_version", 1)},
                 {"models", At(identity_, "/model")},
                 {"artefacts", settings_.finder.artefacts},
                 {"only_regions", settings_.only_regions},
                 {"margin_um", settings_.scoring.margin.width.value},
                 {"host_depth_um", settings_.scoring.margin.host_depth.value},
                 {"stain_method", At(identity_, "/method")}};
  std::map<std::string, std::string> stains;
  for (size_t i = 0; i < states.size(); ++i) {
    if (states[i].status == SlideStatus::kDone)
      stains[NameKey(MarkerLabel(Rows()[i]))] = TextAt(states[i].summary, "/stain");
  }
  method["stains"] = stains;
  return method;
}

void Cohort::RequireSoundManifest() const {
  std::ranges::for_each(manifest_.problems, LogError);
  if (!manifest_.problems.empty())
    throw Error("the manifest must be corrected first; nothing was changed");
}

fs::path Cohort::NoteFile(const CohortRow& row) const {
  return folder_ / kNotesFolder / (row.name + ".json");
}
fs::path Cohort::LockOf(const CohortRow& row) const {
  return folder_ / kNotesFolder / (row.name + ".lock");
}
Cohort::Earlier Cohort::EarlierOf(const CohortRow& row) const {
  return {RecordOrNull(NoteFile(row)), RecordOrNull(FolderOf(row) / kSummaryFile)};
}

std::string Cohort::FingerprintOf(const CohortRow& row) const {
  return SlideFingerprint(row, RecordOrNull(NoteFile(row)), nullptr);
}

SlideJob Cohort::JobOf(const CohortRow& row) const {
  SlideJob job{
      row.slide, settings_.only_regions ? row.regions : std::nullopt, settings_, {FolderOf(row)}};
  const bool is_he = NameKey(row.marker) == "he" || NameKey(row.marker) == "h&e";
  job.settings.marker = is_he ? "" : row.marker;
  if (row.mpp) job.settings.mpp = row.mpp;
  if (HasOneStep(identity_)) {
    job.regions = row.regions;
    job.settings.scoring = ScoringOf(row);
  }
  return job;
}

ScoreSettings Cohort::ScoringOf(const CohortRow& row) const {
  ScoreSettings scoring = settings_.scoring;
  scoring.excluded_pieces = row.excluded_pieces;
  return scoring;
}

Cohort::Digests Cohort::ExpectedDigests(const CohortRow& row, const Earlier& earlier) const {
  std::string outlines = row.regions ? FingerprintOrEmpty(*row.regions) : "";
  // Outlines that have gone missing are not the same as none.
  if (row.regions && outlines.empty()) outlines = "missing";
  SlideJob job = JobOf(row);
  // The manifest's first spelling of a marker stands for all, and another may be first by now.
  const std::string spelling = TextAt(earlier.summary, "/marker");
  if (NameKey(spelling) == NameKey(job.settings.marker)) job.settings.marker = spelling;
  const std::string slide = SlideFingerprint(row, earlier.note, earlier.summary);
  const std::string first = ResultFolder::Digest(job.Inputs(slide, outlines, identity_));
  return {first, HasOneStep(identity_)
                     ? first
                     : ResultFolder::Digest(ScoreInputs(first, outlines, ScoringOf(row)))};
}

SlideState Cohort::StateOf(const CohortRow& row) const {
  return row.exclude.empty() ? StateOf(row, EarlierOf(row))
                             : SlideState{SlideStatus::kExcluded, row.exclude};
}

// Tables and reports are passed on, and a folder's name can tell who ran them, or on whom.
std::string Cohort::WithoutFolders(const CohortRow& row, std::string error) const {
  for (const fs::path& folder :
       {folder_, row.slide.parent_path(), row.regions.value_or(row.slide).parent_path()}) {
    if (folder.has_relative_path()) error = ReplaceAll(error, folder.string() + "/", "");
  }
  static const std::regex kFolders(R"((^|[\s"\[(])/([^/:"\]]+/)+)");
  return std::regex_replace(error, kFolders, "$1");
}

SlideState Cohort::StateOf(const CohortRow& row, Earlier earlier) const {
  const Digests expected = ExpectedDigests(row, earlier);
  const fs::path folder = FolderOf(row);
  auto& [note, summary] = earlier;
  Json scores = HasOneStep(identity_) ? summary : RecordOrNull(folder / kScoresFile);
  const bool same_cells = TextAt(summary, "/inputs_digest") == expected.cells;
  const bool same_scores = TextAt(scores, "/inputs_digest") == expected.scores;
  SlideState state{.has_cells = same_cells && HasItsFiles(row, folder, summary)};
  if (state.has_cells && HasEditedCells(folder, summary)) {
    return {SlideStatus::kFailed,
            "its cells.csv has been edited or damaged; put it back, or replace it with --force"};
  }
  if (state.has_cells && same_scores && HasItsFiles(row, folder, scores)) {
    for (Json* record : {&summary, &scores}) {
      for (const char* bulky : {"config", "files", "pieces", "pictures", "versions"})
        record->erase(bulky);
    }
    if (HasOneStep(identity_)) scores.erase("warnings");
    std::vector<std::string> reasons;
    for (const Json& reason : At(summary, "/held")) {
      if (!row.accept) reasons.push_back(Display(reason));
    }
    return {.status = reasons.empty() ? SlideStatus::kDone : SlideStatus::kHeld,
            .error = Join(reasons, " "),
            .has_cells = true,
            .summary = std::move(summary),
            .scores = std::move(scores)};
  }
  if (TextAt(note, "/failed_at") == expected.scores) {
    state.status = SlideStatus::kFailed;
    state.error = WithoutFolders(row, TextAt(note, "/error"));
  } else if ((!summary.is_null() && !same_cells) || (!scores.is_null() && !same_scores)) {
    state.unlike = true;
    state.error =
        "its result is from another model, other settings or other files; run the cohort again";
  }
  return state;
}

std::vector<SlideState> Cohort::States() const {
  std::vector<SlideState> states(Rows().size());
  tbb::parallel_for(size_t{0}, states.size(), [&](size_t i) {
    ThrowIfInterrupted();
    states[i] = StateOf(Rows()[i]);
  });
  return states;
}

void Cohort::Process(const CohortRow& row, const SlideMethod& method, const Output& output,
                     bool shows_progress) const {
  const Earlier earlier = EarlierOf(row);
  const SlideState state = StateOf(row, earlier);
  if (!state.IsUnfinished()) return;  // another run has finished it meanwhile
  const Json note = FreshNote(row, earlier.note, earlier.summary);
  // A cohort that was copied without its notes knows its results by their slides.
  const bool is_own = IsOwn(row, earlier.note) ||
                      (earlier.note.is_null() &&
                       At(earlier.summary, "/slide_fingerprint") == note.at("fingerprint"));
  SlideJob job = JobOf(row);
  job.destination = output.AtSlide(FolderOf(row));
  if (is_own) job.destination.replace = std::max(job.destination.replace, Replace::kOtherInputs);
  if (row.regions && fs::exists(*row.regions))
    job.destination.inputs =
        std::make_shared<std::set<fs::path>>(std::set{fs::canonical(*row.regions)});
  job.shows_progress = shows_progress;
  if (is_own || !fs::exists(FolderOf(row))) ReplaceFile(NoteFile(row), Dump(note));
  // Two steps, so that outlines which cannot be scored do not cost the cells.
  if (!state.has_cells) method.Run(job);
  if (!HasOneStep(identity_))
    ScoreStoredDetection(FolderOf(row), row.regions, ScoringOf(row), job.destination);
  if (!is_own) ReplaceFile(NoteFile(row), Dump(note));
}

void Cohort::RecordFailure(const CohortRow& row, const std::string& error) const {
  const Earlier earlier = EarlierOf(row);
  Json note = FreshNote(row, earlier.note, earlier.summary);
  note.update({{"failed_at", ExpectedDigests(row, earlier).scores},
               {"error", error},
               {"foreign", !IsOwn(row, earlier.note) && fs::exists(FolderOf(row))}});
  ReplaceFile(NoteFile(row), Dump(note));
}

Json CountByStatus(const std::vector<SlideState>& states) {
  Json counts;
  for (const SlideStatus status : {SlideStatus::kDone, SlideStatus::kFailed, SlideStatus::kPending,
                                   SlideStatus::kHeld, SlideStatus::kExcluded}) {
    counts[Name(status)] = std::ranges::count(states, status, &SlideState::status);
  }
  return counts;
}

std::string DescribeStates(const Cohort& cohort, const std::vector<SlideState>& states) {
  constexpr size_t kMaxListed = 30;
  const Json counts = CountByStatus(states);
  std::vector<std::string> totals;
  for (const auto& [status, count] : counts.items())
    totals.push_back(Dump(count, -1) + " " + status);
  Table table{{"slide", "status", "error"}};
  for (const SlideStatus status :
       {SlideStatus::kFailed, SlideStatus::kHeld, SlideStatus::kPending}) {
    for (size_t i = 0; i < states.size() && table.rows.size() < kMaxListed; ++i) {
      if (states[i].status == status)
        table.rows.push_back({cohort.Rows()[i].slide_text, Name(status), states[i].error});
    }
  }
  return (table.rows.empty()
              ? ""
              : ToText(table) + (table.rows.size() == kMaxListed ? "...\n\n" : "\n")) +
         Join(totals) + "\n";
}

}  // namespace cdscore
