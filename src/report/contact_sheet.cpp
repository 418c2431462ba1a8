#include "cdscore/report/contact_sheet.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "cdscore/core/format.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/files.h"
#include "cdscore/report/markup.h"
#include "cdscore/slide/snapshot.h"

namespace cdscore {
namespace {

std::string LinkedPicture(const Thumbnail& slide) {
  const fs::path file = slide.folder / kOverviewFile;
  if (slide.folder.empty() || !fs::exists(file)) return "";
  const std::string jpeg = Snapshot::Of(DecodeJpeg(ReadBytes(file)), {}, 260).jpeg;
  return Element("a", {{"href", "./" + UrlPart(slide.folder.filename()) + "/report.html"}},
                 Element("img", {{"src", DataUrl("image/jpeg", jpeg)}, {"alt", slide.name}}));
}

}  // namespace

void AddContactSheet(Page& page, const std::vector<Thumbnail>& slides, const std::string& table) {
  constexpr size_t kMaxShown = 300;
  std::vector<std::string> pictures(std::min(slides.size(), kMaxShown));
  tbb::parallel_for(size_t{0}, pictures.size(),
                    [&](size_t i) { pictures[i] = LinkedPicture(slides[i]); });
  if (pictures.size() < slides.size())
    page.Paragraph(Format("The first {}; {} has all.", pictures.size(), table));
  for (size_t i = 0; i < pictures.size(); ++i)
    page.Figure(pictures[i] + Element("b", {}, Escape(slides[i].name)), slides[i].caption,
                Page::Width::kSixth);
}

}  // namespace cdscore
