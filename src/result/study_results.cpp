#include "cdscore/result/study_results.h"

#include "cdscore/io/files.h"

namespace cdscore {
namespace {

constexpr const char* kFinishedFile = "run.json";

}  // namespace

TestFigures TestFigures::Read(const fs::path& metrics) {
  const Json record = ReadRecord(metrics);
  const Json& protocol = record.at("protocol");
  TestFigures test{
      {{protocol.at("radius_um")}, protocol.at("matching"), protocol.at("within_fields")}};
  for (const Json& tested : At(record, "/per_indication")) {
    NamedFigures figures;
    for (const auto& [name, own] : tested.at("classes").items())
      figures.push_back({"ap_" + name, NumberAt(own, "/ap")});
    figures.insert(figures.end(), {{"map", NumberAt(tested, "/map")},
                                   {"detection_f1", NumberAt(tested, "/detection/f1")},
                                   {"count_qwk", NumberAt(tested, "/counts/qwk")},
                                   {"count_mae", NumberAt(tested, "/counts/mae")}});
    test.by_indication.emplace_back(tested.at("name"), figures);
  }
  return test;
}

Table StudyTable(const std::vector<StudyRow>& rows) {
  std::vector<Json> objects;
  for (const StudyRow& row : rows) {
    Json object = {
        {"run", row.run},   {"experiment", row.experiment}, {"trained_on", row.trained_on},
        {"size", row.size}, {"repeat", row.repeat},         {"tested_on", row.tested_on}};
    for (const NamedFigure& figure : rows[0].figures)
      object[figure.name] = OrNull(ValueOf(row.figures, figure.name));
    objects.push_back(object);
  }
  return TableOf(objects);
}

std::string FinishedDigest(const fs::path& run_folder) {
  const fs::path path = run_folder / kFinishedFile;
  return fs::exists(path) ? TextAt(ReadRecord(path), "/digest") : "";
}

void MarkFinished(const fs::path& run_folder, const std::string& digest) {
  ReplaceFile(run_folder / kFinishedFile,
              Dump({{"format_version", kFormatVersion}, {"digest", digest}}));
}

}  // namespace cdscore
