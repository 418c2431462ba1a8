#include <random>

#include "cdscore/core/random.h"
#include "cdscore/io/codecs.h"
#include "cdscore/report/review_page.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/curve_sets.h"

#include <algorithm>

namespace cdscore {
namespace {

class CurvesBlindCommand : public Command {
 public:
  void Declare(Options& options) override {
    settings_.Declare(options);
    options.Add("choices", choices_, "What the reader may decide");
    options.Add("seed", seed_, "Fixes the order and the codes [random]");
  }

  Outcome Run(const Output& output) override {
    if (choices_.size() < 2 || std::ranges::count(choices_, "") > 0)
      throw UsageError("give --choices at least twice, none empty");
    const CurveSets curves = settings_.Load();
    // A new seed makes other inputs, so a key that a reader's decisions depend on is not replaced.
    const int seed = seed_.value_or(static_cast<int>(std::random_device()() >> 1));
    seed_ = seed;
    const Json config = Options(*this).Record();
    const Json inputs = {config, curves.fingerprints};
    ResultFolder result(output.At(output.Folder()), "key.json", inputs);

    const std::string secret = ResultFolder::Digest(inputs);
    const auto code_of = [&](size_t set, size_t index) {
      return "c" + Sha256(Dump({secret, set, index})).substr(0, 11);
    };
    Json key = {{"choices", choices_}, {"pairs", Json::array()}};
    std::vector<std::pair<std::string, Curve>> coded;
    for (size_t set = 0; set < curves.sets.size(); ++set) {
      for (size_t i = 0; i < curves.sets[set].size(); ++i) {
        coded.emplace_back(code_of(set, i), curves.sets[set][i].curve);
        key["curves"].push_back({{"code", code_of(set, i)},
                                 {"set", set == 0 ? "first" : "second"},
                                 {"name", curves.sets[set][i].name}});
      }
    }
    for (const auto& [first, second] : curves.pairs)
      key["pairs"].push_back({{"first", code_of(0, first)}, {"second", code_of(1, second)}});
    key["config"] = config;
    Random{seed}.Shuffle(coded);
    ReviewPage(coded, choices_).WriteTo(result, "review.html");
    result.Commit(key);
    return {Format("Give the reader only {}\nKeep {} for curves unblind.\n",
                   (output.Folder() / "review.html").string(),
                   (output.Folder() / "key.json").string())};
  }

 private:
  CurveSetSettings settings_;
  std::vector<std::string> choices_ = {"eligible", "not eligible"};
  std::optional<int> seed_;
};

}  // namespace

std::unique_ptr<Command> MakeCurvesBlindCommand() { return std::make_unique<CurvesBlindCommand>(); }

}  // namespace cdscore
