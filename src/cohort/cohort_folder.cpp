#include "cdscore/cohort/cohort_folder.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <regex>
#include <set>
#include <variant>

#include "cdscore/analysis/scoring.h"
#include "cdscore/io/codecs.h"
#include "cdscore/result/file_names.h"
#include "cdscore/result/score_files.h"
#include "cdscore/slide/slide_paths.h"

namespace cdscore {
namespace {

// Holds for each slide a lock and a SlideNote.
constexpr const char* kNotesFolder = ".cohort";

// A record that is missing or damaged only means that the work is still to do.
template <typename Read>
auto IfReadable(const fs::path& file, Read read) -> std::optional<decltype(read())> {
  try {
    if (fs::exists(file)) return read();
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

decltype(SlideNote::stamp) StampOf(const fs::path& slide) {
  const fs::path file = IfReadable(slide, [&] { return MainFileOf(slide); }).value_or(slide);
  std::error_code missing;
  const auto changed = fs::last_write_time(file, missing);
  if (missing) return std::nullopt;
  return std::pair(fs::file_size(file, missing), changed.time_since_epoch().count());
}

std::string FingerprintOrEmpty(const fs::path& file) {
  return IfReadable(file, [&] { return SlideFingerprintOf(file); }).value_or("");
}

// What is missing is made again. That takes the slide, so without it only the figures' files count.
bool HasItsFiles(const CohortRow& row, const fs::path& folder, const RecordIndex& record) {
  return std::ranges::all_of(std::views::keys(record.files), [&](const std::string& file) {
    return fs::exists(folder / file) || (!file.ends_with(".csv") && !fs::exists(row.slide));
  });
}

// Only a file that is younger than its record is read.
bool HasEditedCells(const fs::path& folder, const RecordIndex& summary) {
  return summary.files.contains(kCellsFile) &&
         fs::last_write_time(folder / kCellsFile) > fs::last_write_time(folder / kSummaryFile) &&
         !summary.IsUntouched(folder, kCellsFile);
}

std::optional<StoredScores> ScoresOf(const StoredSummary& summary, const fs::path& folder) {
  if (summary.Kind() == ResultKind::kCells)
    return IfReadable(folder / kScoresFile,
                      [&] { return ReadScores(folder, summary.ScoredMeasure()); });
  if (summary.Kind() == ResultKind::kArea)
    return StoredScores{summary.OfArea().scores, summary.index};
  return StoredScores{{}, summary.index};
}

SlideState FinishedState(const CohortRow& row, SlideSummary summary, const ScoreTotals& scores) {
  std::ranges::copy(scores.held, back_inserter(summary.held));
  const bool is_held = !summary.held.empty() && !row.accept;
  SlideState state{.status = is_held ? SlideStatus::kHeld : SlideStatus::kDone,
                   .error = is_held ? Join(summary.held, " ") : "",
                   .is_analysed = true,
                   .summary = summary,
                   .scores = scores};
  // A cohort keeps the states of all its slides, and has no use for their pieces.
  if (CellFigures* cells = std::get_if<CellFigures>(&state.summary.figures))
    cells->pieces = decltype(cells->pieces)();
  return state;
}

}  // namespace

// A slide that has been archived keeps its result, wherever the manifest now says that it lies.
std::string CohortFolder::Earlier::SlideFingerprint(const CohortRow& row) const {
  const auto stamp = StampOf(row.slide);
  if (!stamp) {
    if (summary && !summary->slide_fingerprint.empty()) return summary->slide_fingerprint;
    return note ? note->fingerprint : "";
  }
  if (note && note->slide == row.slide_text && note->stamp == stamp) return note->fingerprint;
  return FingerprintOrEmpty(row.slide);
}

SlideNote CohortFolder::Earlier::FreshNote(const CohortRow& row) const {
  // The stamp comes first, so that a slide which changes meanwhile is looked at again.
  return {
      .slide = row.slide_text, .stamp = StampOf(row.slide), .fingerprint = SlideFingerprint(row)};
}

CohortFolder::CohortFolder(fs::path path, AnalysisSettings settings, MethodIdentity identity)
    : path_(std::move(path)), settings_(std::move(settings)), identity_(std::move(identity)) {}

void CohortFolder::Create() const { fs::create_directories(path_ / kNotesFolder); }

void CohortFolder::KeepEarlierName(CohortRow& row) const {
  CohortRow renamed = row;
  renamed.name = row.other_name;
  if (fs::exists(FolderOf(row)) || !fs::exists(FolderOf(renamed))) return;
  const Earlier earlier = EarlierOf(renamed);
  const bool is_of_this_slide = earlier.summary && earlier.summary->slide_path == row.slide;
  if (earlier.note ? earlier.IsOwn(row) : is_of_this_slide) row.name = renamed.name;
}

fs::path CohortFolder::NoteFile(const CohortRow& row) const {
  return path_ / kNotesFolder / (row.name + ".json");
}

fs::path CohortFolder::LockOf(const CohortRow& row) const {
  return path_ / kNotesFolder / (row.name + ".lock");
}

CohortFolder::Earlier CohortFolder::EarlierOf(const CohortRow& row) const {
  const fs::path folder = FolderOf(row);
  return {SlideNote::Read(NoteFile(row)),
          IfReadable(folder / kSummaryFile, [&] { return ReadSummary(folder); })};
}

std::string CohortFolder::FingerprintOf(const CohortRow& row) const {
  return Earlier{SlideNote::Read(NoteFile(row))}.SlideFingerprint(row);
}

SlideJob CohortFolder::JobOf(const CohortRow& row) const {
  SlideJob job{.slide = row.slide, .settings = settings_, .destination = {FolderOf(row)}};
  job.settings.marker = row.IsMarkedHe() ? "" : row.marker;
  if (row.scene) job.settings.scene = row.scene;
  if (row.mpp) job.settings.mpp = row.mpp->value;
  if (settings_.only_regions || !identity_.ScoresApart()) job.regions = row.regions;
  if (!identity_.ScoresApart()) job.settings.scoring = ScoringOf(row);
  return job;
}

ScoreSettings CohortFolder::ScoringOf(const CohortRow& row) const {
  ScoreSettings scoring = settings_.scoring;
  scoring.excluded_pieces = row.excluded_pieces;
  return scoring;
}

CohortFolder::Digests CohortFolder::ExpectedDigests(const CohortRow& row,
                                                    const Earlier& earlier) const {
  std::string outlines = row.regions ? FingerprintOrEmpty(*row.regions) : "";
  // Outlines that have gone missing are not the same as none.
  if (row.regions && outlines.empty()) outlines = "missing";
  Provenance provenance =
      JobOf(row).ProvenanceWith(identity_, earlier.SlideFingerprint(row), outlines);
  // The manifest's first spelling of a marker stands for all, and another may be first by now.
  if (earlier.summary && MarkerKey(earlier.summary->marker) == MarkerKey(provenance.marker))
    provenance.marker = earlier.summary->marker;
  const std::string summary = ResultFolder::Digest(provenance.SummaryInputs());
  if (!identity_.ScoresApart()) return {summary, summary};
  return {summary, ResultFolder::Digest(ScoreInputs(summary, outlines, ScoringOf(row)))};
}

SlideState CohortFolder::StateOf(const CohortRow& row) const {
  return row.exclude.empty() ? StateOf(row, EarlierOf(row))
                             : SlideState{SlideStatus::kExcluded, row.exclude};
}

// Tables and reports are passed on, and a folder's name can tell who ran them, or on whom.
std::string CohortFolder::WithoutFolders(const CohortRow& row, std::string error) const {
  for (const fs::path& folder :
       {path_, row.slide.parent_path(), row.regions.value_or(row.slide).parent_path()}) {
    if (folder.has_relative_path()) error = ReplaceAll(error, folder.string() + "/", "");
  }
  static const std::regex kFolders(R"((^|[\s"\[(])/([^/:"\]]+/)+)");
  return std::regex_replace(error, kFolders, "$1");
}

SlideState CohortFolder::StateOf(const CohortRow& row, const Earlier& earlier) const {
  const Digests expected = ExpectedDigests(row, earlier);
  const fs::path folder = FolderOf(row);
  SlideState state;
  if (const std::optional<StoredSummary>& summary = earlier.summary) {
    const std::optional<StoredScores> scores = ScoresOf(*summary, folder);
    const bool same_summary = summary->index.inputs_digest == expected.summary;
    const bool same_scores = scores && scores->index.inputs_digest == expected.scores;
    state.is_analysed = same_summary && HasItsFiles(row, folder, summary->index);
    if (state.is_analysed && HasEditedCells(folder, summary->index))
      return {SlideStatus::kFailed,
              "its cells.csv has been edited or damaged; put it back, or replace it with --force"};
    if (state.is_analysed && scores && same_scores && HasItsFiles(row, folder, scores->index))
      return FinishedState(row, *summary, *scores);
    state.unlike = !same_summary || (scores && !same_scores);
  }
  if (earlier.note && earlier.note->failed_at == expected.scores)
    return {.status = SlideStatus::kFailed,
            .error = WithoutFolders(row, earlier.note->error),
            .is_analysed = state.is_analysed};
  if (state.unlike)
    state.error =
        "its result is from another model, other settings or other files; run the cohort again";
  return state;
}

void CohortFolder::Process(const CohortRow& row, const SlideMethod& method, const Output& output,
                           bool shows_progress) const {
  const Earlier earlier = EarlierOf(row);
  const SlideState state = StateOf(row, earlier);
  if (!state.IsUnfinished()) return;  // another run has finished it meanwhile
  const SlideNote note = earlier.FreshNote(row);
  // A cohort that was copied without its notes knows its results by their slides.
  const bool is_own =
      earlier.note ? earlier.IsOwn(row)
                   : earlier.summary && earlier.summary->slide_fingerprint == note.fingerprint;

  SlideJob job = JobOf(row);
  job.shows_progress = shows_progress;
  job.destination = output.AtSlide(FolderOf(row));
  if (is_own) job.destination.replace = std::max(job.destination.replace, Replace::kOtherInputs);
  std::set<fs::path> inputs = output.inputs ? *output.inputs : std::set<fs::path>();
  if (row.regions && fs::exists(*row.regions)) inputs.insert(fs::canonical(*row.regions));
  job.destination.inputs = std::make_shared<std::set<fs::path>>(inputs);

  if (is_own || !fs::exists(FolderOf(row))) note.Write(NoteFile(row));
  // Two steps, so that outlines which cannot be scored do not cost the cells.
  if (!state.is_analysed) RunSlideJob(method, job);
  if (identity_.ScoresApart())
    ScoreStoredCells(FolderOf(row), row.regions, ScoringOf(row), job.destination);
  if (!is_own) note.Write(NoteFile(row));
}

void CohortFolder::RecordFailure(const CohortRow& row, const std::string& error) const {
  const Earlier earlier = EarlierOf(row);
  SlideNote note = earlier.FreshNote(row);
  note.failed_at = ExpectedDigests(row, earlier).scores;
  note.error = error;
  note.foreign = !earlier.IsOwn(row) && fs::exists(FolderOf(row));
  note.Write(NoteFile(row));
}

}  // namespace cdscore
