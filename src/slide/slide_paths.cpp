#include "cdscore/slide/slide_paths.h"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "cdscore/core/text.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/file_types.h"
#include "cdscore/slide/decoder.h"

namespace cdscore {
namespace {

// For each DICOM series among them, its largest file.
std::map<std::string, fs::path> SeriesAmong(const std::vector<fs::path>& files) {
  std::map<std::string, fs::path> largest;
  for (const fs::path& file : files) {
    const std::string series = DicomSeriesOf(file);
    if (series.empty()) continue;
    fs::path& chosen = largest.try_emplace(series, file).first->second;
    if (fs::file_size(file) > fs::file_size(chosen)) chosen = file;
  }
  return largest;
}

}  // namespace

std::string DicomSeriesOf(const fs::path& path) {
  constexpr size_t kPreamble = 128;
  constexpr std::string_view kSeriesElement("\x20\0\x0e\0UI", 6);
  const bool may_be_dicom = !IsNamedLikeSlide(path) || IsNamedLikeSlideIndex(path);
  if (!may_be_dicom || !fs::is_regular_file(path) || access(path.c_str(), R_OK) != 0) return "";
  if (const std::string start = ReadStart(path, kPreamble + 4);
      start.size() < kPreamble + 4 || !start.ends_with("DICM"))
    return "";
  // References to other series come before the file's own.
  const std::string header = ReadStart(path, 64 << 10);
  const size_t at = header.rfind(kSeriesElement);
  if (at == std::string::npos || at + 8 > header.size()) return "";
  return header.substr(at + 8, static_cast<uint8_t>(header[at + 6]));
}

fs::path MainFileOf(const fs::path& path) {
  if (!fs::is_directory(path)) return path;
  const std::map<std::string, fs::path> series = SeriesAmong(ListFiles(path));
  if (series.size() == 1) return series.begin()->second;
  if (Lower(path.extension().string()) == ".zarr")
    throw Unsupported(path, "is an OME-Zarr folder", "convert it with raw2ometiff");
  throw Error(path,
              "is a folder, and not that of one DICOM slide; name a slide, or give the folder to "
              "cohort run");
}

std::string SlideFingerprintOf(const fs::path& path) { return Fingerprint(MainFileOf(path)); }

std::vector<fs::path> SlidesIn(const fs::path& folder) {
  const std::vector<fs::path> files = ListFiles(folder);
  std::vector<std::string> indexed;
  for (const fs::path& file : files) {
    if (Lower(file.extension().string()).starts_with(".vm")) indexed.push_back(file.stem());
  }
  std::vector<fs::path> slides;
  for (const fs::path& file : files) {
    // A VMS slide keeps its parts and its macro image in JPEG files that are named after it.
    const auto is_part_of = [&](const std::string& name) {
      return Lower(file.extension().string()) == ".jpg" &&
             file.filename().string().starts_with(name);
    };
    if (IsNamedLikeSlide(file) && DicomSeriesOf(file).empty() &&
        std::ranges::none_of(indexed, is_part_of))
      slides.push_back(file);
  }
  for (const auto& [series, file] : SeriesAmong(files)) slides.push_back(file);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    const bool is_open = entry.is_directory() && access(entry.path().c_str(), R_OK | X_OK) == 0;
    if (is_open && SeriesAmong(ListFiles(entry.path())).size() == 1) slides.push_back(entry.path());
  }
  std::ranges::sort(slides);
  return slides;
}

}  // namespace cdscore
