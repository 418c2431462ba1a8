#include "cdscore/evaluation/rater_agreement.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

#include "cdscore/annotation/polygons.h"
#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/core/quantile.h"
#include "cdscore/io/codecs.h"
#include "cdscore/metrics/agreement.h"
#include "cdscore/report/agreement_report.h"
#include "cdscore/result/found_files.h"
#include "cdscore/result/versions.h"
#include "cdscore/slide/many_slides.h"

namespace cdscore {
namespace {

// By index. The consensus is the rater after the last.
using Pairs = std::vector<std::pair<size_t, size_t>>;

struct ImageAgreement {
  std::vector<Confusion> tables;          // one for each pair
  std::vector<PerClass<int64_t>> counts;  // one for each rater
  Cells consensus;
};

// The shortest ends of the paths that tell the raters apart.
std::vector<std::string> RaterNames(const std::vector<fs::path>& sources) {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const fs::path& source : sources) names.push_back(source.filename());
  for (std::vector<fs::path> rest = sources;
       std::set(names.begin(), names.end()).size() < names.size() && rest[0].has_relative_path();) {
    for (size_t i = 0; i < names.size(); ++i) {
      rest[i] = rest[i].parent_path();
      names[i] = rest[i].filename() / names[i];
    }
  }
  return names;
}

RelativeCount RelativeCountOf(const std::vector<ImageAgreement>& images, size_t rater,
                              CellClass type) {
  int64_t own_total = 0;
  double mean_total = 0;
  std::vector<double> differences;
  for (const ImageAgreement& image : images) {
    const int64_t own = image.counts[rater][Index(type)];
    double mean = 0;
    for (const PerClass<int64_t>& counts : image.counts)
      mean += static_cast<double>(counts[Index(type)]);
    mean /= static_cast<double>(image.counts.size());
    if (mean > 0) differences.push_back(static_cast<double>(own) / mean - 1);
    own_total += own;
    mean_total += mean;
  }
  return {.cells = own_total,
          .pooled_difference = Ratio(static_cast<double>(own_total) - mean_total, mean_total),
          .quartiles = {Quantile(differences, 0.25), Quantile(differences, 0.5),
                        Quantile(differences, 0.75)}};
}

ImageAgreement Compare(const CellFiles& image, const Pairs& pairs, const ClassSet& classes,
                       const AgreementSettings& settings) {
  const auto [frame, mpp] =
      settings.comparison.frame.Resolve(image.files, settings.comparison.qupath_crop);
  const Shape fields = image.fields.empty() ? Shape() : ReadFields(image.fields, frame);
  std::vector<Cells> marks(image.files.size());
  ImageAgreement agreement{std::vector<Confusion>(pairs.size()),
                           std::vector<PerClass<int64_t>>(marks.size())};
  tbb::parallel_for(size_t{0}, marks.size(), [&](size_t i) {
    marks[i] = ReadCells(image.files[i], frame, settings.aliases, classes);
    KeepWithin(fields, marks[i]);
    agreement.counts[i] = CountByClass(marks[i]);
  });
  const MatchingProtocol protocol = settings.comparison.Protocol(mpp);
  marks.push_back(Consensus(marks, protocol));
  tbb::parallel_for(size_t{0}, pairs.size(), [&](size_t i) {
    agreement.tables[i] = RaterTable(marks[pairs[i].first], marks[pairs[i].second], protocol);
  });
  agreement.consensus = std::move(marks.back());
  return agreement;
}

AgreementResult Summarise(const std::vector<ImageAgreement>& images, const Pairs& pairs,
                          const ClassSet& classes, const AgreementSettings& settings) {
  const ComparisonSettings& comparison = settings.comparison;
  AgreementResult result{classes,
                         {comparison.radius, comparison.matching, comparison.regions.has_value()},
                         images.size()};
  const std::vector<std::string> names = RaterNames(settings.raters);
  for (size_t i = 0; i < pairs.size(); ++i) {
    Confusion table;
    for (const ImageAgreement& image : images) table += image.tables[i];
    const auto [a, b] = pairs[i];
    if (b < names.size()) {
      result.pairs.push_back({names[a], names[b], table});
    } else {
      result.against_consensus.push_back({names[a], "consensus", table});
    }
  }
  for (size_t rater = 0; rater < names.size(); ++rater) {
    RaterCounts& counts = result.raters.emplace_back(names[rater]);
    for (const CellClass type : classes.Columns())
      counts.classes[type] = RelativeCountOf(images, rater, type);
  }
  for (const ImageAgreement& image : images) {
    result.consensus_cells += std::ssize(image.consensus);
    result.diverse_cells += std::ranges::count(image.consensus, CellClass::kDiverse, &Cell::type);
  }
  return result;
}

}  // namespace

void AgreementSettings::Declare(Options& options) {
  options
      .Add("raters", raters,
           "Each rater's cells: a file, a result folder, or a folder of either. Or one table of "
           "percentages, with the columns image, reader, estimate and counted")
      .Positional();
  comparison.Declare(options);
  DeclareClassMap(options, aliases);
  options.Add("pred", stain_results,
              "With such a table: a folder of stain results, as one more reader");
}

Outcome CompareRaters(const AgreementSettings& settings, const Output& output) {
  const std::vector<fs::path>& raters = settings.raters;
  const Json config = RecordOf(settings);
  std::vector<std::string> no_warnings;
  const std::vector<CellFiles> files =
      PairCellFiles(raters, settings.comparison.regions, /*all_must_pair=*/true, no_warnings);
  Json inputs = Json::array({config});
  std::vector<fs::path> first_files;
  for (const CellFiles& image : files) {
    inputs.push_back({Fingerprints(image.files), Fingerprints({image.fields})});
    first_files.push_back(image.files[0]);
  }
  ResultFolder folder(output.At(output.Folder()), kAgreementFile, inputs);

  Pairs pairs;
  for (size_t a = 0; a < raters.size(); ++a) {
    for (size_t b = a + 1; b <= raters.size(); ++b) pairs.emplace_back(a, b);
  }
  const ClassSet classes = ClassesOfFiles(files[0].files);
  std::vector<ImageAgreement> images(files.size());
  ForEachSlide(first_files, [&](size_t i, bool /*alone*/) {
    images[i] = Compare(files[i], pairs, classes, settings);
  });
  const AgreementResult agreement = Summarise(images, pairs, classes, settings);

  const bool has_many = IsFolderOfAnnotations(raters[0]);
  for (size_t i = 0; i < images.size(); ++i) {
    const std::string name = has_many ? Format("consensus/{}.csv", files[i].name) : "consensus.csv";
    WriteCellsCsv(folder.Stage(name), {std::move(images[i].consensus), classes});
  }
  AgreementReport(agreement).WriteTo(folder);
  folder.Commit(WithProvenance(AgreementRecord(agreement), config));
  return {Format("{}\n{}\n", ToText(KappaTable(agreement.pairs)), ProtocolText(agreement))};
}

}  // namespace cdscore
