#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table_reader.h"
#include "cdscore/metrics/agreement.h"
#include "cdscore/metrics/statistics.h"
#include "cdscore/report/page.h"
#include "cdscore/workflow/commands.h"

#include <algorithm>

namespace cdscore {
namespace {

struct Reviewed {
  std::string name;
  std::optional<int> choice;
};

// By code.
std::map<std::string, Reviewed> ReadDecisions(const fs::path& path, const Json& key) {
  std::map<std::string, Reviewed> curves;
  for (const Json& curve : At(key, "/curves"))
    curves[TextAt(curve, "/code")] = {TextAt(curve, "/name")};
  const Json& choices = At(key, "/choices");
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
    const auto choice = std::ranges::find_if(choices, [&](const Json& text) {
      return Lower(Trim(Display(text))) == Lower(table.Text(decision));
    });
    if (choice == choices.end())
      table.Fail(Quoted(table.Text(decision)) + " is not one of the review's choices");
    curve->second.choice = std::distance(choices.begin(), choice);
  }
  return curves;
}

class CurvesUnblindCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("key", key_, "The key.json that curves blind wrote").Positional();
    options.Add("decisions", decisions_, "The decisions.csv that the reader saved").Positional();
  }

  Outcome Run(const Output& output) override {
    if (key_.empty() || decisions_.empty())
      throw UsageError("curves unblind needs the key and the decisions");
    const Json key = ReadRecord(key_);
    if (!At(key, "/curves").is_array())
      throw Error(key_, "is not a review's key; give the key.json that curves blind wrote");
    std::map<std::string, Reviewed> curves = ReadDecisions(decisions_, key);
    ResultFolder result(output.At(output.Folder()), "unblinded.json",
                        Json::array({Fingerprint(key_), Fingerprint(decisions_)}));

    Table pairs{{"first", "second", "first_decision", "second_decision"}};
    std::array<std::vector<int>, 2> decided;
    double same = 0;
    for (const Json& pair : At(key, "/pairs")) {
      const Reviewed& first = curves[TextAt(pair, "/first")];
      const Reviewed& second = curves[TextAt(pair, "/second")];
      const auto word = [&](std::optional<int> choice) {
        return choice ? key.at("choices").at(*choice) : Json();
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
    Table figures{.rows = {{}}};
    for (const auto& [name, value] : record.items()) {
      figures.columns.push_back(name);
      figures.rows[0].push_back(value);
    }
    Page page("Blinded review",
              "How often the reader decided alike on the two curves of a pair, and Cohen's kappa.");
    page.AddTable(figures);
    page.AddTable(pairs, Page::Width::kFull, 1000);
    page.WriteTo(result);
    result.Write("unblinded.csv", ToCsv(pairs));
    record["config"] = Options(*this).Record();
    result.Commit(record);
    return {ToText(figures)};
  }

 private:
  fs::path key_;
  fs::path decisions_;
};

}  // namespace

std::unique_ptr<Command> MakeCurvesUnblindCommand() {
  return std::make_unique<CurvesUnblindCommand>();
}

}  // namespace cdscore
