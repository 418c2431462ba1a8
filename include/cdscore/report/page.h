#pragma once

#include <string>
#include <vector>

#include "cdscore/io/result_folder.h"
#include "cdscore/report/plot.h"
#include "cdscore/result/file_names.h"

namespace cdscore {

// What the colours of a figure mean.
using Legend = std::vector<std::pair<uint32_t, std::string>>;

// One self-contained HTML page. All strings are text, except those named as markup.
class Page {
 public:
  enum class Width : uint8_t { kFull, kHalf, kThird, kSixth };

  Page(std::string title, std::string subtitle);

  void Heading(const std::string& text);
  void Paragraph(const std::string& text);
  void Held(const std::vector<std::string>& reasons);
  void Warnings(const std::vector<std::string>& warnings);
  // Large figures, each with a label.
  void Headlines(const std::vector<std::pair<std::string, Json>>& figures);
  // Shows the first `max_rows` rows, and says so if there are more.
  void AddTable(const Table& table, Width width = Width::kFull, size_t max_rows = 100);
  // Figures that follow each other fill a row.
  void Figure(const std::string& markup, const std::string& caption, Width width,
              const Legend& legend = {});
  // Also writes <name>.svg, and its data as <name>.csv unless the result has that already.
  void AddPlot(const Plot& plot, const std::string& caption, const std::string& name,
               Width width = Width::kHalf, bool with_data = true);
  void Markup(const std::string& markup);

  void WriteTo(ResultFolder& result, const std::string& name = kReportFile) const;

 private:
  std::string title_;
  std::string subtitle_;
  std::string body_;
  std::vector<std::pair<std::string, std::string>> files_;
};

}  // namespace cdscore
