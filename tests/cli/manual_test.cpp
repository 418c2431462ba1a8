#include <regex>
#include <sstream>

#include "cdscore/core/error.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "support/slides.h"

namespace cdscore {
namespace {

// Runs the commands that the manual shows, on simulated slides under the names that it uses.
class Manual : public InFolder {
 protected:
  // The blocks of a page that are fenced as `language`, without their indentation.
  static std::vector<std::string> Lines(const std::string& page, const std::string& language) {
    std::vector<std::string> lines;
    std::istringstream text(ReadText(SourceFile(page)));
    bool inside = false;
    for (std::string line; std::getline(text, line);) {
      line = Trim(line);
      if (line.starts_with("```")) {
        inside = line == "```" + language;
      } else if (inside) {
        lines.push_back(line);
      }
    }
    return lines;
  }

  // Returns how many there were.
  static int RunCommandsOf(const std::string& page) {
    int count = 0;
    for (const std::string& line : Lines(page, "sh")) {
      std::istringstream words(line.substr(0, line.find('#')));
      const Arguments call{std::istream_iterator<std::string>(words), {}};
      // Only a cluster can take a submission; the Slurm test covers that.
      if (!call[0].ends_with("cdscore") || std::ranges::count(call, "submit") > 0) continue;
      SCOPED_TRACE(line);
      Succeeds({call.begin() + 1, call.end()});
      ++count;
    }
    return count;
  }

  static void PutOutlinedSlide(const std::string& slide, const std::string& outlines,
                               int seed = 0) {
    PutRegions(outlines, {{"Tumor", PutSlide(slide, 2800, seed).tumor}});
  }
};

TEST_F(Manual, TheReadmesCommandsRun) {
  PutOutlinedSlide("slide.svs", "tumor.geojson");
  EXPECT_EQ(RunCommandsOf("README.md"), 2);
}

TEST_F(Manual, TheTutorialEndsWithAPatientTable) {
  Put("slides.csv", Join(Lines("docs/tutorial.md", "csv"), "\n"));
  for (int seed = 0; const CsvRow& row : ReadCsv("slides.csv"))
    PutOutlinedSlide(row.at("slide"), row.at("regions"), seed++);
  EXPECT_GE(RunCommandsOf("docs/tutorial.md"), 5);
  EXPECT_EQ(ReadCsv("study/patients.csv").at(0).at("patient"), "007");
  EXPECT_NE(ReadCsv("study/patients.csv").at(0).at("CD8_margin_per_mm2"), "");
}

TEST_F(Manual, EveryLinkLeadsToAFileAndAHeading) {
  std::vector<fs::path> pages = ListFiles(SourceFile("docs"));
  std::ranges::copy(ListFiles(SourceFile("models")), back_inserter(pages));
  pages.push_back(SourceFile("README.md"));
  const std::regex link(R"(\]\(([^)#]*)#?([^)]*)\))");
  for (const fs::path& page : pages) {
    const std::string text = page.extension() == ".md" ? ReadText(page) : "";
    for (auto match = std::sregex_iterator(text.begin(), text.end(), link);
         match != std::sregex_iterator(); ++match) {
      const fs::path target = match->str(1).empty() ? page : page.parent_path() / match->str(1);
      ASSERT_TRUE(fs::exists(target)) << page << match->str();
      if (match->str(2).empty()) continue;
      const std::string hyphenated = ReplaceAll(Lower(ReadText(target)), " ", "-");
      EXPECT_NE(hyphenated.find("#-" + match->str(2) + "\n"), std::string::npos)
          << page << match->str();
    }
  }
}

}  // namespace

}  // namespace cdscore
