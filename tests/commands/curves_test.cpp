#include <cmath>

#include "cdscore/io/files.h"
#include "cdscore/io/table.h"
#include "cdscore/result/curve_file.h"
#include "cdscore/spatial/curve.h"
#include "support/support.h"

namespace cdscore {
namespace {

class Curves : public InFolder {
 protected:
  // Three cases, whose two curves differ in scale, reach and noise, but peak at the same place.
  static void PutSets() {
    Random random{0};
    for (int i = 0; i < 6; ++i) {
      Curve curve;
      for (int distance = -1995 + 100 * (i % 2); distance < 2000; distance += 10) {
        const int peak = 250 * (i / 2 - 1);
        const double bump = std::exp(-std::pow((distance - peak) / 80.0, 2));
        curve.bins.push_back(
            {{1.0 * distance},
             0.1,
             std::round((1 + 4 * (i % 2)) * (5 + 60 * bump + random.Uniform(0, 5)))});
      }
      const std::string name = "secret" + std::to_string(i / 2);
      Put(i % 2 == 0 ? "he/" + name + ".csv" : "ihc/" + name + "/curve.csv",
          ToCsv(CurveTable(curve, Measure::CellDensity())));
    }
  }
};

TEST_F(Curves, MatchRetrievesEachPartner) {
  PutSets();
  Succeeds({"curves", "match", "he", "ihc"});
  EXPECT_EQ(NumberIn("cdscore-out/matches.json", "/retrieval/0/rate"), 1);
  EXPECT_EQ(ReadCsv("cdscore-out/distances.csv").size(), 3);
  Succeeds({"curves", "match", "he", "ihc", "--pairs",
            Put("pairs.csv", "first,second\nsecret0,secret2\n"), "--force"});
  EXPECT_EQ(NumberIn("cdscore-out/matches.json", "/retrieval/0/rate"), 0);
  EXPECT_EQ(NumberIn("cdscore-out/matches.json", "/retrieval/2/rate"), 1);
}

TEST_F(Curves, ABlindReviewHidesNamesAndItsDecisionsAreComparedWithinPairs) {
  PutSets();
  Succeeds({"curves", "blind", "he", "ihc", "--out", "review"});
  EXPECT_THAT(ReadText("review/review.html"), Not(HasSubstr("secret")));
  EXPECT_THAT(Fails({"curves", "blind", "he", "ihc", "--out", "review"}), HasSubstr("--force"));
  const Json key = ReadRecord("review/key.json");
  std::string decisions = "code,decision\n";
  const Arguments choices = {"eligible", "eligible",     "not eligible",
                             "eligible", "not eligible", "not eligible"};
  for (size_t i = 0; i < choices.size(); ++i)
    decisions += TextAt(key.at("curves").at(i), "/code") + "," + choices[i] + "\n";
  Succeeds({"curves", "unblind", "review/key.json", Put("decisions.csv", decisions)});
  EXPECT_NEAR(NumberIn("cdscore-out/unblinded.json", "/concordance"), 2.0 / 3, 1e-12);
  EXPECT_NEAR(NumberIn("cdscore-out/unblinded.json", "/kappa"), 0.4, 1e-12);
  EXPECT_THAT(Fails({"curves", "unblind", "review/key.json",
                     Put("other.csv", "code,decision\nc123,eligible\n")}),
              HasSubstr("not in the key"));
}

TEST_F(Curves, TheReviewPageSavesWhatWasChosenInABrowser) {
  if (Process({"chromium", "--version"}).Wait().status != 0) {
    Skip("chromium is not installed");
    return;
  }
  PutSets();
  Succeeds({"curves", "blind", "he", "ihc", "--choices", "yes, \"hot\"", "--choices", "</script>"});
  // Chooses, presses Save, and shows what would have been downloaded.
  Put("clicked.html", ReadText("cdscore-out/review.html") + R"(<script>
      window.Blob = class { constructor(parts) { document.title = "BEGIN" + btoa(parts.join("")) + "END"; } };
      URL.createObjectURL = () => "#";
      HTMLAnchorElement.prototype.click = () => {};
      for (const menu of document.querySelectorAll("select")) { menu.selectedIndex = 1; menu.dispatchEvent(new Event("change")); }
      document.getElementById("save").click();</script>)");
  const std::string page =
      Process({"chromium", "--headless", "--no-sandbox", "--disable-background-networking",
               "--user-data-dir=profile", "--dump-dom",
               "file://" + fs::absolute("clicked.html").string()})
          .Wait()
          .out;
  ASSERT_THAT(page, HasSubstr("6 of 6 decided"));
  const size_t start = page.find("BEGIN") + 5;
  Put("decisions.csv", Process({"base64", "--decode",
                                Put("saved", page.substr(start, page.find("END</title>") - start))})
                           .Wait()
                           .out);
  Succeeds({"curves", "unblind", "cdscore-out/key.json", "decisions.csv"});
  EXPECT_EQ(NumberIn("cdscore-out/unblinded.json", "/concordance"), 1);
  EXPECT_EQ(ReadCsv("cdscore-out/unblinded.csv").at(0).at("first_decision"), "yes, \"hot\"");
}

}  // namespace
}  // namespace cdscore
