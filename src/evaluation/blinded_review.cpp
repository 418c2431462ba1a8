#include "cdscore/evaluation/blinded_review.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "cdscore/core/format.h"
#include "cdscore/core/random.h"
#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/metrics/agreement.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/review_page.h"
#include "cdscore/result/review_key.h"

namespace cdscore {
namespace {

struct Reviewed {
  std::string name;
  std::optional<int> choice;
};

// By code.
std::map<std::string, Reviewed> ReadDecisions(const fs::path& path, const ReviewKey& key) {
  std::map<std::string, Reviewed> curves;
  for (const ReviewKey::Entry& curve : key.curves) curves[curve.code] = {curve.name};
  const std::vector<std::string>& choices = key.choices;
  TableReader table(path, {"code"});
  const auto code = table.Require({"code"});
  const auto decision = table.Require({"decision"});
  while (table.Next()) {
    const auto curve = curves.find(Lower(table.Text(code)));
    if (curve == curves.end())
      table.Fail(Format("the code {} is not in the key; use the key of this review",
                        Quoted(table.Text(code))));
    if (curve->second.choice) table.Fail("this curve has been decided already");
    if (table.Text(decision).empty()) continue;
    const auto choice = std::ranges::find_if(choices, [&](const std::string& text) {
      return Lower(Trim(text)) == Lower(table.Text(decision));
    });
    if (choice == choices.end())
      table.Fail(Quoted(table.Text(decision)) + " is not one of the review's choices");
    curve->second.choice = std::distance(choices.begin(), choice);
  }
  return curves;
}

}  // namespace

void BlindingSettings::Declare(Options& options) {
  sets.Declare(options);
  options.Add("choices", choices, "What the reader may decide");
  options.Add("seed", seed, "Fixes the order and the codes [random]");
}

Outcome BlindCurves(BlindingSettings settings, const Output& output) {
  if (settings.choices.size() < 2 || std::ranges::count(settings.choices, "") > 0)
    throw UsageError("give --choices at least twice, none empty");
  const CurveSets curves = settings.sets.Load();
  // A new seed makes other inputs, so a key that a reader's decisions depend on is not replaced.
  const int seed = settings.seed.value_or(static_cast<int>(std::random_device()() >> 1));
  settings.seed = seed;
  const Json config = RecordOf(settings);
  const Json inputs = {config, curves.fingerprints};
  ResultFolder folder(output.At(output.Folder()), kReviewKeyFile, inputs);
  const std::string secret = ResultFolder::Digest(inputs);
  const auto code_of = [&](size_t set, size_t index) {
    return "c" + Sha256(Dump({secret, set, index})).substr(0, 11);
  };

  ReviewKey key{settings.choices};
  std::vector<std::pair<std::string, StoredCurve>> coded;
  for (size_t set = 0; set < curves.sets.size(); ++set) {
    for (size_t i = 0; i < curves.sets[set].size(); ++i) {
      coded.emplace_back(code_of(set, i), curves.sets[set][i].stored);
      key.curves.push_back(
          {code_of(set, i), set == 0 ? "first" : "second", curves.sets[set][i].name});
    }
  }
  for (const auto& [first, second] : curves.pairs)
    key.pairs.emplace_back(code_of(0, first), code_of(1, second));
  Random{seed}.Shuffle(coded);
  ReviewPage(coded, settings.choices).WriteTo(folder, "review.html");
  Json record = key.ToJson();
  record["config"] = config;
  folder.Commit(record);
  return {Format("Give the reader only {}\nKeep {} for curves unblind.\n",
                 (output.Folder() / "review.html").string(),
                 (output.Folder() / kReviewKeyFile).string())};
}

Outcome UnblindCurves(const fs::path& key_file, const fs::path& decisions, const Json& config,
                      const Output& output) {
  const ReviewKey key = ReviewKey::Read(key_file);
  std::map<std::string, Reviewed> curves = ReadDecisions(decisions, key);
  ResultFolder result(output.At(output.Folder()), "unblinded.json",
                      Json(Fingerprints({key_file, decisions})));
  Table pairs{{"first", "second", "first_decision", "second_decision"}};
  std::array<std::vector<int>, 2> decided;
  double same = 0;
  for (const auto& [first_code, second_code] : key.pairs) {
    const Reviewed& first = curves[first_code];
    const Reviewed& second = curves[second_code];
    const auto word = [&](std::optional<int> choice) {
      return choice ? Json(key.choices.at(*choice)) : Json();
    };
    pairs.rows.push_back({first.name, second.name, word(first.choice), word(second.choice)});
    if (!first.choice || !second.choice) continue;
    decided[0].push_back(*first.choice);
    decided[1].push_back(*second.choice);
    same += first.choice == second.choice ? 1 : 0;
  }
  const size_t undecided = pairs.rows.size() - decided[0].size();
  if (undecided > 0)
    LogWarning(Format("{} pairs are not fully decided, and are left out", undecided));
  const Figure kappa = CohenKappa(decided[0], decided[1], /*quadratic=*/false);
  Json record = {{"pairs", decided[0].size()},
                 {"undecided_pairs", undecided},
                 {"concordance", OrNull(Ratio(same, static_cast<double>(decided[0].size())))},
                 {"kappa", OrNull(kappa)},
                 {"landis_koch", kappa ? Json(LandisKochWord(*kappa)) : Json()}};
  const Table figures = TableOf(std::vector<Json>(1, record));
  Page page("Blinded review",
            "How often the reader decided alike on the two curves of a pair, and Cohen's kappa.");
  page.AddTable(figures);
  page.AddTable(pairs, Page::Width::kFull, 1000);
  page.WriteTo(result);
  result.Write("unblinded.csv", ToCsv(pairs));
  record["config"] = config;
  result.Commit(record);
  return {ToText(figures)};
}

}  // namespace cdscore
