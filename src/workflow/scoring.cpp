#include "cdscore/workflow/scoring.h"

#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/workflow/command.h"

namespace cdscore {

std::string OutlineFingerprint(const std::optional<fs::path>& regions) {
  return regions ? Fingerprint(*regions) : "";
}

Json ScoreInputs(const std::string& cells, const std::string& outlines,
                 const ScoreSettings& settings) {
  return {cells, outlines, RecordOf(settings)};
}

Json ScoreConfig(const fs::path& folder, const std::optional<fs::path>& regions,
                 const ScoreSettings& settings) {
  Json config = {{"result", folder}, {"regions", regions ? Json(*regions) : Json()}};
  config.update(RecordOf(settings));
  return config;
}

void CommitScores(const Detection& detection, Scores& scores, const ScoreSettings& settings,
                  const Json& config, ResultFolder& result) {
  Json& record = scores.record;
  record["methods"] =
      MethodsParagraph(detection, scores.outlines.tumor.empty() ? nullptr : &settings);
  record["versions"] = Versions();
  record["config"] = config;
  LogDetail("writing the scores");
  result.SharesFilesWith(kSummaryFile);
  result.Write("regions.csv", ToCsv(scores.regions));
  result.Write("pieces.csv", ToCsv(scores.pieces));
  result.Write("curve.csv", ToCsv(scores.curve.ToTable()));
  SlideReport(detection, &scores).WriteTo(result);
  result.Commit(record);
  for (const Json& warning : record.at("warnings"))
    LogWarning(TextAt(detection.summary, "/name") + ": " + Display(warning));
}

Table ScoreStoredDetection(const fs::path& folder, const std::optional<fs::path>& regions,
                           const ScoreSettings& settings, const Destination& destination) {
  const Detection header = Detection::LoadSummary(folder);
  const OutlineFile outlines = OutlineFile::Read(regions, header.frame, settings);
  ResultFolder result(
      destination, kScoresFile,
      ScoreInputs(TextAt(header.summary, "/inputs_digest"), OutlineFingerprint(regions), settings));
  LogDetail("reading the cells");
  const Detection detection = Detection::Load(folder);
  Scores scores = Score(detection, outlines, settings);
  CommitScores(detection, scores, settings, ScoreConfig(folder, regions, settings), result);
  return scores.regions;
}

}  // namespace cdscore
