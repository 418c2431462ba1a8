#include "cdscore/analysis/node_tables.h"

#include <memory>

#include "cdscore/analysis/methods.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/report/node_report.h"
#include "cdscore/result/summary_file.h"
#include "cdscore/result/versions.h"

namespace cdscore {
namespace {

Json SlideRow(const CohortSlide& slide) {
  const SlideState& state = slide.state;
  const bool found = state.HasResult();
  Json row = {{"slide", slide.name}, {"verdict", VerdictOrStatus(state)}};
  row.update(NodeColumns(found ? &state.summary.OfNodes() : nullptr));
  row.update({{"tissue_area_mm2", found ? Json(state.summary.tissue.area_mm2) : Json()},
              {"error", state.error},
              {"folder", found ? slide.folder.filename().string() : ""}});
  return row;
}

Table MeasureTable(const std::vector<CohortSlide>& slides) {
  const auto row_of = [](const std::string& slide, int number, const Node& node) {
    Json row = {{"slide", slide}};
    row.update(NodeRecord(number, node));
    return row;
  };
  std::vector<Json> rows;
  for (const CohortSlide& slide : slides) {
    if (!slide.state.HasResult()) continue;
    for (int number = 1; const Node& node : slide.state.summary.OfNodes().nodes)
      rows.push_back(row_of(slide.name, number++, node));
  }
  return TableOf(rows, row_of("", 0, {}));
}

// The first six columns, under shorter names.
Table Abridged(Table table) {
  table.columns = {"slide", "verdict", "score", "conventional", "nodes", "area_mm2"};
  for (std::vector<Json>& row : table.rows) row.resize(table.columns.size());
  return table;
}

}  // namespace

Outcome CommitNodeTables(const std::vector<CohortSlide>& slides, const std::vector<Json>& further,
                         const Json& config, const fs::path& out, ResultFolder& folder) {
  constexpr size_t kMaxListed = 30;
  std::vector<Json> rows;
  Json verdicts = Json::object();
  for (size_t i = 0; i < slides.size(); ++i) {
    Json row = SlideRow(slides[i]);
    if (!further.empty()) AddManifestColumns(row, further[i]);
    rows.push_back(row);
    const std::string verdict = VerdictOrStatus(slides[i].state);
    verdicts[verdict] = verdicts.value(verdict, 0) + 1;
  }
  const Table table = TableOf(rows);
  folder.Write(kNodeTableFile, ToCsv(table));
  folder.Write(kNodeMeasuresFile, ToCsv(MeasureTable(slides)));
  NodeContactSheet(slides).WriteTo(folder);
  folder.Commit(WithProvenance({{"verdicts", verdicts}}, config));
  const Table shown =
      slides.size() > kMaxListed ? TableOf(std::vector<Json>(1, verdicts)) : Abridged(table);
  return {Format("{}\nReport: {}\n", ToText(shown), (out / kReportFile).string())};
}

Outcome FindNodesOnSlides(const SlideCall& call, const Json& config, const Output& output) {
  const std::unique_ptr<SlideMethod> method = MakeMethod(call.settings);
  ResultFolder folder(output.At(output.Folder()), kNodeRecordFile,
                      {config, method->Identity().Record()});
  std::vector<CohortSlide> slides;
  bool failed = false;
  for (size_t i = 0; const SlideOutcome& outcome : call.Run(*method, output)) {
    const fs::path& path = call.slides[i++];
    const SlideStatus status = outcome.error.empty() ? SlideStatus::kDone : SlideStatus::kFailed;
    slides.push_back(
        {.name = path.filename(),
         .folder = output.Folder() / FolderNameOf(path),
         .state = {.status = status, .error = outcome.error, .summary = outcome.summary}});
    failed = failed || status == SlideStatus::kFailed;
  }
  return {CommitNodeTables(slides, {}, config, output.Folder(), folder).text, failed};
}

}  // namespace cdscore
