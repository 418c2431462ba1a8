#include "cdscore/report/page.h"

#include <algorithm>
#include <array>
#include <span>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/core/version.h"
#include "cdscore/metrics/tally.h"
#include "cdscore/report/markup.h"

namespace cdscore {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file decides the size.
constexpr char kStyle[] = {
#embed "page.css" suffix(, 0)
};

std::string ClassOf(Page::Width width) {
  static constexpr std::array kClasses = {"full", "half", "third", "sixth"};
  return kClasses.at(static_cast<size_t>(width));
}

}  // namespace

Page::Page(std::string title, std::string subtitle)
    : title_(std::move(title)), subtitle_(std::move(subtitle)) {}

void Page::Markup(const std::string& markup) { body_ += markup + "\n"; }
void Page::Heading(const std::string& text) { Markup(Element("h2", {}, Escape(text))); }
void Page::Paragraph(const std::string& text) { Markup(Element("p", {}, Escape(text))); }

void Page::Held(const std::vector<std::string>& reasons) {
  for (const std::string& reason : reasons) {
    Markup(
        Element("p", {{"class", "held"}},
                Element("b", {}, "Held: do not use these figures unchecked. ") + Escape(reason)));
  }
}

void Page::Warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    Markup(Element("p", {{"class", "warning"}}, Escape(warning)));
}

void Page::Headlines(const std::vector<std::pair<std::string, Json>>& figures) {
  std::string cards;
  for (const auto& [label, value] : figures) {
    cards += Element("div", {},
                     Element("b", {}, Escape(Display(value))) + Element("span", {}, Escape(label)));
  }
  Markup(Element("div", {{"class", "headlines"}}, cards));
}

void Page::AddTable(const Table& table, Width width, size_t max_rows) {
  std::vector<const char*> kinds;
  std::string header;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const bool text =
        std::ranges::any_of(table.rows, [&](const auto& row) { return row[column].is_string(); });
    header += Element("th", {{"class", kinds.emplace_back(text ? "text" : "number")}},
                      Escape(table.columns[column]));
  }
  std::string rows = Element("tr", {}, header);
  for (const auto& row : std::span(table.rows).first(std::min(max_rows, table.rows.size()))) {
    std::string cells;
    for (size_t column = 0; column < row.size(); ++column)
      cells += Element("td", {{"class", kinds[column]}}, Escape(Display(row[column])));
    rows += Element("tr", {}, cells) + "\n";
  }
  Markup(Element("div", {{"class", "table " + ClassOf(width)}}, Element("table", {}, rows)));
  if (table.rows.size() > max_rows) {
    Paragraph(Format("The first {} of {} rows; the files beside this page hold all.", max_rows,
                     table.rows.size()));
  }
}

void Page::Figure(const std::string& markup, const std::string& caption, Width width,
                  const Legend& legend) {
  std::string keys;
  for (const auto& [colour, meaning] : legend) {
    keys += Element("span", {{"class", "key"}},
                    Element("i", {{"style", "background:" + HexColour(colour)}}) + Escape(meaning));
  }
  Markup(Element("figure", {{"class", ClassOf(width)}},
                 markup + Element("figcaption", {}, Element("div", {}, keys) + Escape(caption))));
}

void Page::AddPlot(const Plot& plot, const std::string& caption, const std::string& name,
                   Width width, bool with_data) {
  const std::string svg = plot.ToSvg();
  Figure(svg, caption, width);
  files_.emplace_back(name + ".svg", svg + "\n");
  if (with_data) files_.emplace_back(name + ".csv", ToCsv(plot.Data()));
}

void Page::WriteTo(ResultFolder& result, const std::string& name) const {
  for (const auto& [file, bytes] : files_) result.Write(file, bytes);
  const std::string head =
      R"(<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">)" +
      Element("title", {}, Escape(title_)) + Element("style", {}, kStyle);
  const std::string body =
      Element("header", {},
              Element("h1", {}, Escape(title_)) + Element("p", {}, Escape(subtitle_))) +
      Element("main", {}, "\n" + body_) +
      Element("footer", {},
              Format("cdscore {}. For research; not a diagnostic device.", Version()));
  result.Write(name, "<!DOCTYPE html>\n" +
                         Element("html", {{"lang", "en"}},
                                 Element("head", {}, head) + Element("body", {}, body)) +
                         "\n");
}

}  // namespace cdscore
