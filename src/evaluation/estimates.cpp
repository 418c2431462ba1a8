#include "cdscore/evaluation/estimates.h"

#include <algorithm>
#include <map>
#include <span>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/metrics/bootstrap.h"
#include "cdscore/report/comparison.h"
#include "cdscore/result/found_files.h"
#include "cdscore/result/versions.h"

namespace cdscore {
namespace {

struct Reading {
  Figure estimate;
  Figure counted;
};

// Images and readers in the order and the spelling of their first rows.
struct Readings {
  std::vector<std::string> images;
  std::vector<std::string> readers;
  std::vector<std::map<size_t, Reading>> by_image;
};

Figure Percentage(const TableReader& table, TableReader::Column column) {
  const std::string_view text = table.Text(column);
  const bool has_sign = text.ends_with('%');
  const Figure value =
      has_sign
          ? ParseNumber(ReplaceAll(std::string(Trim(text.substr(0, text.size() - 1))), ",", "."))
          : table.OptionalNumber(column);
  if (value ? *value < 0 || *value > 100 : has_sign)
    table.Fail(Quoted(text) + " is not a percentage from 0 to 100");
  return value;
}

Readings ReadReadings(const fs::path& path) {
  TableReader table(path, {"reader", "rater"});
  const auto image = table.Require({"image", "slide", "case"});
  const auto reader = table.Require({"reader", "rater"});
  const auto estimate = table.Require({"estimate", "estimate_percent", "by_eye"});
  const auto counted = table.Require({"counted", "counted_percent", "pn"});
  Readings readings;
  std::map<std::pair<TableReader::Column, std::string>, size_t> indices;
  const auto index_of = [&](TableReader::Column column, std::vector<std::string>& names) {
    const std::string_view name = table.Text(column);
    if (name.empty()) table.Fail("the image or the reader is not named");
    const auto [entry, is_new] = indices.try_emplace({column, Lower(name)}, names.size());
    if (is_new) names.emplace_back(name);
    return entry->second;
  };
  while (table.Next()) {
    table.RequireField(std::max(estimate, counted));
    const size_t row = index_of(image, readings.images);
    readings.by_image.resize(readings.images.size());
    const Reading reading{Percentage(table, estimate), Percentage(table, counted)};
    if (!readings.by_image[row].emplace(index_of(reader, readings.readers), reading).second)
      table.Fail("this reader has another row for this image");
  }
  return readings;
}

// Returns the percentages, for the digest of the inputs.
Json AddComputer(Readings& readings, const fs::path& results, const fs::path& table) {
  const FilesByName folder = AnnotationsIn(results, AnnotationUse::kPredictions);
  Json percents;
  for (size_t i = 0; i < readings.images.size(); ++i) {
    const fs::path mask = folder.Require(AnnotationName(readings.images[i] + ".csv"), table);
    const std::optional<SlideSummary> summary = SummaryBeside(mask);
    if (!summary || summary->Kind() != ResultKind::kArea)
      throw Error(mask, "is not a result of cdscore stain; give a folder of those");
    const Figure percent =
        summary->ScoredMeasure().RatioOf(summary->OfArea().scores.regions.tissue);
    readings.by_image[i][readings.readers.size()].estimate = percent;
    percents.push_back(OrNull(percent));
  }
  readings.readers.emplace_back("computer");
  return percents;
}

// The reference is the mean of what the other readers counted, which for a computer is all of them.
Comparison Compare(const Readings& readings, size_t reader) {
  Comparison comparison{"Counted by the other readers (%)", readings.readers[reader] + " (%)"};
  for (const std::map<size_t, Reading>& image : readings.by_image) {
    Figure estimate;
    std::vector<double> counted;
    for (const auto& [who, reading] : image) {
      if (who == reader) estimate = reading.estimate;
      if (who != reader && reading.counted) counted.push_back(*reading.counted);
    }
    const Figure reference = Mean(counted);
    if (!estimate || !reference) continue;
    comparison.reference.push_back(*reference);
    comparison.measured.push_back(*estimate);
  }
  return comparison;
}

NamedFigures FiguresOf(const Comparison& comparison, std::span<const int> images) {
  Comparison drawn;
  for (const int i : images) {
    drawn.reference.push_back(comparison.reference[i]);
    drawn.measured.push_back(comparison.measured[i]);
  }
  NamedFigures figures;
  AddAgreement(figures, "", CompareCounts(drawn.reference, drawn.measured));
  return figures;
}

}  // namespace

bool IsTableOfEstimates(const fs::path& path) {
  const std::string text = fs::is_directory(path) ? "" : Lower(ReadText(path));
  return text.find("reader") != std::string::npos || text.find("rater") != std::string::npos;
}

Outcome CompareEstimates(const fs::path& table, const std::optional<fs::path>& results,
                         const Json& config, const Destination& destination) {
  Readings readings = ReadReadings(table);
  const Json computed = results ? AddComputer(readings, *results, table) : Json();
  ResultFolder result(destination, kAgreementFile, {config, Fingerprint(table), computed});
  const std::string protocol = Format(
      "Protocol: each estimate against the mean percentage that the other readers counted, in "
      "percentage points. Intervals are from {} bootstrap draws of images.",
      Readable(kBootstrapDraws, 0));
  Page page("Estimates against counts", protocol);
  Json entries = Json::array();
  std::string text;
  for (size_t reader = 0; reader < readings.readers.size(); ++reader) {
    const Comparison comparison = Compare(readings, reader);
    if (comparison.measured.empty()) continue;
    const size_t images = comparison.measured.size();
    const NamedFigures named = WithIntervals(
        images, [&](std::span<const int> drawn) { return FiguresOf(comparison, drawn); });
    Json entry = {{"name", readings.readers[reader]}, {"images", images}};
    entry.update(FiguresRecord(named, images));
    entries.push_back(entry);
    const Table figures = FigureTable(named);
    const std::string title = Format("{}, {} images", readings.readers[reader], Display(images));
    text += Format("{}\n{}\n", title, ToText(figures));
    page.Heading(title);
    page.AddTable(figures);
    AddComparisonPlots(page, comparison, "estimates", "-" + std::to_string(entries.size()));
  }
  if (entries.empty())
    throw Error(table,
                "has no image with one reader's estimate and another's count; add a reader, or "
                "give --pred");
  page.WriteTo(result);
  result.Commit(WithProvenance({{"estimates", entries}}, config));
  return {text + protocol + "\n"};
}

}  // namespace cdscore
