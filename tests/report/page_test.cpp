#include "cdscore/report/page.h"
#include "cdscore/core/format.h"
#include "cdscore/io/files.h"
#include "cdscore/report/slide_report.h"
#include "cdscore/result/slide_result.h"
#include "support/support.h"

namespace cdscore {
namespace {

class Pages : public InFolder {
 protected:
  static std::string Html(const Page& page) {
    ResultFolder folder({.folder = "out", .replace = Replace::kOtherInputs}, "page.json", {});
    page.WriteTo(folder);
    folder.Commit(Json::object());
    return ReadText("out/report.html");
  }
};

TEST_F(Pages, UsersTextStaysTextInEveryPart) {
  const std::string text = "<b id=\"x\">";
  Page page(text, text);
  page.Heading(text);
  page.Paragraph(text);
  page.Held({text});
  page.Warnings({text});
  page.Headlines({{text, text}});
  page.AddTable({{text}, {{text}}});
  page.AddPlot({text, text, {{.name = text, .points = {{0, 0}, {1, 1}}}}, {{0.5, text}}}, text,
               "plot");
  EXPECT_THAT(Html(page), AllOf(HasSubstr("&#60;b id="), Not(HasSubstr("<b id"))));
  EXPECT_THAT(ReadText("out/plot.svg"), Not(HasSubstr("<b id")));
}

TEST_F(Pages, ALongTableIsCutAndSaysSo) {
  Table table{{"name"}};
  for (int i = 0; i < 250; ++i) table.rows.push_back({Format("row{}.", i)});
  Page page("", "");
  page.AddTable(table);
  EXPECT_THAT(Html(page), AllOf(HasSubstr("row99."), Not(HasSubstr("row100.")), HasSubstr("250")));
}

TEST(Plots, AxesEndOnRoundNumbersAndNeverShowAnUndefinedOne) {
  EXPECT_EQ(RoundNumberUpTo(740), 500);
  EXPECT_DOUBLE_EQ(RoundNumberUpTo(0.03), 0.02);
  for (const std::vector<Point>& points :
       std::vector<std::vector<Point>>{{}, {{1, 1}}, {{0, NAN}}, {{0, 5}, {1, NAN}, {2, 5}}}) {
    const std::string svg = Plot{.series = {{.points = points}}}.ToSvg();
    EXPECT_THAT(svg, AllOf(HasSubstr("<svg"), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST_F(Pages, ASlidesPageShowsItsFiguresAndWhyItIsHeld) {
  const SlideResult result{.summary = {.slide = {.name = "a", .mpp = {0.5}},
                                       .stain = Stain::kIhc,
                                       .tissue = {.area_mm2 = 2},
                                       .held = {"Too few cells."},
                                       .figures = CellFigures{.total = {2, {2468}}}},
                           .tissue = {.mpp = {0.5}, .extent = {{0, 0}, {4000, 2000}}},
                           .overview = {.extent = {{0, 0}, {4000, 2000}}}};
  EXPECT_THAT(Html(SlideReport(result)), AllOf(HasSubstr("1,234"), HasSubstr("Too few cells.")));
}

}  // namespace
}  // namespace cdscore
