#include "cdscore/metrics/agreement.h"

#include <tbb/parallel_for.h>

#include <set>

#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/io/files.h"
#include "cdscore/metrics/evaluation.h"
#include "cdscore/report/agreement_report.h"
#include "cdscore/workflow/cell_files.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/estimates.h"
#include "cdscore/workflow/many_slides.h"

namespace cdscore {
namespace {

// The consensus is the rater after the last.
using RaterPair = std::pair<size_t, size_t>;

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
    for (size_t i = 0; i < names.size(); ++i)
      names[i] = (rest[i] = rest[i].parent_path()).filename() / names[i];
  }
  return names;
}

Json DescribePair(const std::string& a, const std::string& b, const Confusion& table) {
  const Kappas kappas = KappasOf(table);
  Json json = {{"a", a}, {"b", b}};
  Json words;
  for (const auto& [name, kappa] : {std::pair("kappa_regular", kappas.regular),
                                    {"kappa_listwise", kappas.listwise},
                                    {"kappa_gwet", kappas.gwet}}) {
    json[name] = OrNull(kappa);
    words[name] = kappa ? Json(LandisKochWord(*kappa)) : Json();
  }
  json.update({{"landis_koch", words},
               {"detection_f1", OrNull(table.Detection().F1())},
               {"class_agreement", OrNull(table.ClassAgreement())},
               {"table", ToJson(table)}});
  return json;
}

Json RelativeCounts(const std::vector<ImageAgreement>& images, size_t rater, CellClass type) {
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
  return {{"cells", own_total},
          {"relative_difference",
           OrNull(Ratio(static_cast<double>(own_total) - mean_total, mean_total))},
          {"lower_quartile", OrNull(Quantile(differences, 0.25))},
          {"median", OrNull(Quantile(differences, 0.5))},
          {"upper_quartile", OrNull(Quantile(differences, 0.75))}};
}

class AgreementCommand : public Command {
 public:
  void Declare(Options& options) override {
    options
        .Add("raters", raters_,
             "Each rater's cells: a file, a result folder, or a folder of either. Or one table of "
             "percentages, with the columns image, reader, estimate and counted")
        .Positional();
    comparison_.Declare(options);
    DeclareClassMap(options, classes_);
    options.Add("pred", results_,
                "With such a table: a folder of stain results, as one more reader");
  }

  Outcome Run(const Output& output) override {
    const Json config = Options(*this).Record();
    if (raters_.size() == 1 && IsTableOfEstimates(raters_[0]))
      return CompareEstimates(raters_[0], results_, config, output.At(output.Folder()));
    if (raters_.size() < 2 || results_)
      throw UsageError(
          "agreement needs two or more raters' files or folders, or one table with a reader "
          "column");
    std::vector<std::string> no_warnings;
    const std::vector<CellFiles> files =
        PairCellFiles(raters_, comparison_.regions, /*all_must_pair=*/true, no_warnings);
    Json inputs = Json::array({config});
    std::vector<fs::path> first_files;
    for (const CellFiles& image : files) {
      inputs.push_back({Fingerprints(image.files), Fingerprints({image.fields})});
      first_files.push_back(image.files[0]);
    }
    ResultFolder result(output.At(output.Folder()), "agreement.json", inputs);

    for (size_t a = 0; a < raters_.size(); ++a) {
      for (size_t b = a + 1; b <= raters_.size(); ++b) pairs_.emplace_back(a, b);
    }
    std::vector<ImageAgreement> images(files.size());
    ForEachSlide(first_files, [&](size_t i, bool /*alone*/) { images[i] = Compare(files[i]); });
    Json agreement = Summarise(images);
    agreement.update({{"versions", Versions()}, {"config", config}});
    for (size_t i = 0; i < images.size(); ++i) {
      WriteCellsCsv(
          result.Stage(IsFolderOfAnnotations(raters_[0]) ? "consensus/" + files[i].name + ".csv"
                                                         : "consensus.csv"),
          images[i].consensus);
    }
    AgreementReport(agreement).WriteTo(result);
    result.Commit(agreement);
    return {ToText(KappaTable(agreement.at("pairs"))) + "\n" +
            AgreementProtocolText(agreement.at("protocol")) + "\n"};
  }

 private:
  ImageAgreement Compare(const CellFiles& image) const {
    const auto [frame, mpp] = comparison_.frame.Resolve(image.files, comparison_.qupath_crop);
    const Shape fields = image.fields.empty() ? Shape() : ReadFields(image.fields, frame);
    std::vector<Cells> marks(image.files.size());
    ImageAgreement agreement{std::vector<Confusion>(pairs_.size()),
                             std::vector<PerClass<int64_t>>(marks.size())};
    tbb::parallel_for(size_t{0}, marks.size(), [&](size_t i) {
      marks[i] = ReadCells(image.files[i], frame, classes_);
      KeepWithin(fields, marks[i]);
      agreement.counts[i] = CountByClass(marks[i]);
    });
    const MatchingProtocol protocol = comparison_.Protocol(mpp);
    marks.push_back(Consensus(marks, protocol));
    tbb::parallel_for(size_t{0}, pairs_.size(), [&](size_t i) {
      agreement.tables[i] = RaterTable(marks[pairs_[i].first], marks[pairs_[i].second], protocol);
    });
    agreement.consensus = std::move(marks.back());
    return agreement;
  }

  Json Summarise(const std::vector<ImageAgreement>& images) const {
    std::vector<std::string> names = RaterNames(raters_);
    names.emplace_back("consensus");
    Json json = {{"pairs", Json::array()}};
    for (size_t i = 0; i < pairs_.size(); ++i) {
      Confusion table;
      for (const ImageAgreement& image : images) table += image.tables[i];
      const auto [a, b] = pairs_[i];
      json[b < raters_.size() ? "pairs" : "against_consensus"].push_back(
          DescribePair(names[a], names[b], table));
    }
    for (size_t rater = 0; rater < raters_.size(); ++rater) {
      Json& entry = json["raters"].emplace_back(Json{{"name", names[rater]}});
      for (const CellClass type : kClasses)
        entry["counts"][Name(type)] = RelativeCounts(images, rater, type);
    }
    int64_t cells = 0;
    int64_t diverse = 0;
    for (const ImageAgreement& image : images) {
      cells += std::ssize(image.consensus);
      diverse += std::ranges::count(image.consensus, CellClass::kDiverse, &Cell::type);
    }
    json["consensus"] = {{"cells", cells}, {"diverse", diverse}};
    json["protocol"] = {{"radius_um", comparison_.radius.value},
                        {"matching", comparison_.matching},
                        {"images", images.size()},
                        {"within_fields", comparison_.regions.has_value()}};
    return json;
  }

  std::vector<fs::path> raters_;
  ComparisonSettings comparison_;
  ClassMap classes_;
  std::optional<fs::path> results_;
  std::vector<RaterPair> pairs_;
};

}  // namespace

std::unique_ptr<Command> MakeAgreementCommand() { return std::make_unique<AgreementCommand>(); }

}  // namespace cdscore
