#include "cdscore/workflow/cohort.h"

#include <tbb/parallel_for.h>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/workflow/methods.h"
#include "cdscore/workflow/scoring.h"

namespace cdscore {
namespace {

constexpr const char* kSettingsFile = "cohort.json";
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

// A slide that has been archived keeps its result.
std::string SlideFingerprint(const CohortRow& row, const Json& note) {
  const Json stamp = StampOf(row.slide);
  const bool untouched =
      TextAt(note, "/slide") == row.slide_text && (stamp.is_null() || At(note, "/stamp") == stamp);
  return untouched ? TextAt(note, "/fingerprint") : FingerprintOrEmpty(row.slide);
}

// A result is this cohort's to replace only if it was made for this very row.
bool IsOwn(const CohortRow& row, const Json& note) {
  return TextAt(note, "/slide") == row.slide_text && At(note, "/foreign") != true;
}

Json FreshNote(const CohortRow& row, const Json& earlier) {
  // The stamp comes first, so that a slide which changes meanwhile is looked at again.
  const Json stamp = StampOf(row.slide);
  return {{"format_version", kFormatVersion},
          {"slide", row.slide_text},
          {"stamp", stamp},
          {"fingerprint", SlideFingerprint(row, earlier)}};
}

bool HasItsFiles(const fs::path& folder, const Json& record) {
  const auto files = At(record, "/files").items();
  return std::all_of(files.begin(), files.end(),
                     [&](const auto& file) { return fs::exists(folder / file.key()); });
}

}  // namespace

Cohort::Cohort(const fs::path& manifest, fs::path folder, DetectSettings settings, Json identity,
               Mpp coarsest)
    : folder_(std::move(folder)), settings_(std::move(settings)), identity_(std::move(identity)) {
  if (manifest.empty()) throw UsageError("give the cohort's manifest, or a folder of slides");
  if (!settings_.scoring.excluded_pieces.empty())
    throw UsageError("in a cohort, pieces are excluded in the manifest's exclude_pieces column");
  manifest_ = Manifest::Read(manifest, settings_.marker, coarsest);
}

Cohort Cohort::Stored(const CohortSettings& given, const fs::path& folder) {
  const fs::path& manifest = given.manifest;
  DetectSettings settings = given.detect;
  if (!fs::exists(folder / kSettingsFile) || RecordOf(settings) != RecordOf(DetectSettings()) ||
      RecordOf(given.area) != RecordOf(AreaSettings())) {
    return {manifest, folder, settings, given.MakeMethod()->Identity()};
  }
  const Json record = ReadRecord(folder / kSettingsFile);
  Options(settings).Apply(At(record, "/config"), folder);
  return {manifest, folder, settings, At(record, "/finder")};
}

void Cohort::CreateFolder() const { fs::create_directories(folder_ / kNotesFolder); }

void Cohort::StoreSettings() const {
  CreateFolder();
  ReplaceFile(folder_ / kSettingsFile, Dump({{"format_version", kFormatVersion},
                                             {"finder", identity_},
                                             {"config", RecordOf(settings_)}}));
}

Json Cohort::Method() const {
  Json method = {{"models", At(identity_, "/model")},
                 {"artefacts", settings_.finder.artefacts},
                 {"margin_um", settings_.scoring.margin.width.value},
                 {"host_depth_um", settings_.scoring.margin.host_depth.value}};
  if (HasOneStep(identity_)) method["stain_method"] = identity_.at("method");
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
Json Cohort::NoteOf(const CohortRow& row) const { return RecordOrNull(NoteFile(row)); }
std::string Cohort::FingerprintOf(const CohortRow& row) const {
  return SlideFingerprint(row, NoteOf(row));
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

Cohort::Digests Cohort::ExpectedDigests(const CohortRow& row, const Json& note) const {
  std::string outlines = row.regions ? FingerprintOrEmpty(*row.regions) : "";
  // Outlines that have gone missing are not the same as none.
  if (row.regions && outlines.empty()) outlines = "missing";
  const std::string first =
      ResultFolder::Digest(JobOf(row).Inputs(SlideFingerprint(row, note), outlines, identity_));
  return {first, HasOneStep(identity_)
                     ? first
                     : ResultFolder::Digest(ScoreInputs(first, outlines, ScoringOf(row)))};
}

SlideState Cohort::StateOf(const CohortRow& row) const {
  return row.exclude.empty() ? StateOf(row, NoteOf(row))
                             : SlideState{SlideStatus::kExcluded, row.exclude};
}

SlideState Cohort::StateOf(const CohortRow& row, const Json& note) const {
  const Digests expected = ExpectedDigests(row, note);
  const fs::path folder = FolderOf(row);
  Json summary = RecordOrNull(folder / kSummaryFile);
  Json scores = HasOneStep(identity_) ? summary : RecordOrNull(folder / kScoresFile);
  const bool same_cells = TextAt(summary, "/inputs_digest") == expected.cells;
  const bool same_scores = TextAt(scores, "/inputs_digest") == expected.scores;
  SlideState state{.has_cells = same_cells && HasItsFiles(folder, summary)};
  if (state.has_cells && same_scores && HasItsFiles(folder, scores)) {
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
    state.error = TextAt(note, "/error");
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

void Cohort::Process(const CohortRow& row, const SlideMethod& method, bool force,
                     bool shows_progress) const {
  const Json earlier = NoteOf(row);
  const SlideState state = StateOf(row, earlier);
  if (!state.IsUnfinished()) return;  // another run has finished it meanwhile
  SlideJob job = JobOf(row);
  const bool is_own = IsOwn(row, earlier);
  job.destination.force = force || is_own;
  job.shows_progress = shows_progress;
  Json note = FreshNote(row, earlier);
  if (is_own || !fs::exists(FolderOf(row))) ReplaceFile(NoteFile(row), Dump(note));
  if (!state.has_cells) method.Run(job);
  if (!HasOneStep(identity_))
    ScoreStoredDetection(FolderOf(row), row.regions, ScoringOf(row), job.destination);
  if (!is_own) ReplaceFile(NoteFile(row), Dump(note));
}

void Cohort::RecordFailure(const CohortRow& row, const std::string& error) const {
  const Json earlier = NoteOf(row);
  Json note = FreshNote(row, earlier);
  note.update({{"failed_at", ExpectedDigests(row, note).scores},
               {"error", error},
               {"foreign", !IsOwn(row, earlier) && fs::exists(FolderOf(row))}});
  ReplaceFile(NoteFile(row), Dump(note));
}

void MergeSettings::Declare(Options& options) {
  options.Add("reference", reference, "Take percentiles in another cohort's reference.json");
  options.Add("min_area_mm2", least_area_mm2, "A patient's region under this has no density")
      .Within(0, 1000);
}

void CohortSettings::DeclareFor(Step step, Options& options) {
  options.Add("manifest", manifest, "A CSV file with a slide column, or a folder of slides")
      .Positional();
  step == Step::kSubmit ? slurm.Declare(options) : options.AddHidden(slurm);
  const size_t first = options.All().size();
  area.Declare(options, "What to do with each slide; stain is dab on IHC and unet on H&E [detect]",
               {"detect", "stain"});
  detect.Declare(options);
  if (step != Step::kRun && step != Step::kSubmit) options.HideFrom(first);
  step == Step::kMerge ? merge.Declare(options) : options.AddHidden(merge);
}

std::unique_ptr<SlideMethod> CohortSettings::MakeMethod() const {
  if (area.method.value_or("detect") == "detect") return MakeCellMethod(detect.finder);
  AreaSettings settings = area;
  if (settings.method == "stain") settings.method.reset();
  return MakeAreaMethod(detect.finder, settings);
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
  constexpr size_t kMostListed = 30;
  const Json counts = CountByStatus(states);
  std::vector<std::string> totals;
  for (const auto& [status, count] : counts.items())
    totals.push_back(Dump(count, -1) + " " + status);
  Table table{{"slide", "status", "error"}};
  for (const SlideStatus status :
       {SlideStatus::kFailed, SlideStatus::kHeld, SlideStatus::kPending}) {
    for (size_t i = 0; i < states.size() && table.rows.size() < kMostListed; ++i) {
      if (states[i].status == status)
        table.rows.push_back({cohort.Rows()[i].slide_text, Name(status), states[i].error});
    }
  }
  return (table.rows.empty()
              ? ""
              : ToText(table) + (table.rows.size() == kMostListed ? "...\n\n" : "\n")) +
         Join(totals) + "\n";
}

}  // namespace cdscore
