#include "cdscore/io/file_types.h"

#include <map>
#include <set>

#include "cdscore/core/text.h"
#include "cdscore/io/files.h"

namespace cdscore {
namespace {

enum class FileType : uint8_t { kOther, kSlide, kSlideIndex, kOutlines, kTable, kJson };

FileType TypeOf(const fs::path& path) {
  using enum FileType;
  static const std::map<FileType, std::set<std::string>> kExtensions = {
      {kSlide,
       {".avs", ".bif", ".btf", ".czi", ".jpeg", ".jpg", ".ndpi", ".png", ".qptiff", ".scn", ".tf2",
        ".tf8", ".svs", ".svslide", ".tif", ".tiff"}},
      {kSlideIndex, {".dcm", ".mrxs", ".vms", ".vmu"}},
      {kOutlines, {".annotations", ".geojson", ".ndpa", ".xml"}},
      {kTable, {".csv", ".tsv", ".txt"}},
      {kJson, {".json"}}};
  if (!UnreadSlideFormat(path).empty()) return kSlide;
  const std::string extension = Lower(path.extension().string());
  for (const auto& [type, extensions] : kExtensions) {
    if (extensions.contains(extension)) return type;
  }
  return kOther;
}

FileType UnpackedTypeOf(const fs::path& path) {
  return TypeOf(Lower(path.extension().string()) == ".gz" ? path.stem() : path);
}

}  // namespace

std::string UnreadSlideFormat(const fs::path& path) {
  static const std::map<std::string, std::string> kFormats = {
      {".vsi", "Olympus VSI"}, {".oir", "Olympus OIR"},         {".lif", "Leica LIF"},
      {".nd2", "Nikon ND2"},   {".isyntax", "Philips iSyntax"}, {".i2syntax", "Philips iSyntax"},
      {".kfb", "KFBio KFB"},   {".sdpc", "SQRay SDPC"},         {".mdsx", "Motic MDSX"},
      {".mds", "Motic MDS"}};
  const auto format = kFormats.find(Lower(path.extension().string()));
  return format == kFormats.end() ? "" : format->second;
}

bool IsNamedLikeSlide(const fs::path& path) {
  return TypeOf(path) == FileType::kSlide || IsNamedLikeSlideIndex(path);
}

bool IsNamedLikeSlideIndex(const fs::path& path) { return TypeOf(path) == FileType::kSlideIndex; }

bool IsNamedLikeOutlines(const fs::path& path) {
  return UnpackedTypeOf(path) == FileType::kOutlines;
}

bool IsNamedLikeTable(const fs::path& path) { return UnpackedTypeOf(path) == FileType::kTable; }

bool IsNamedLikeAnnotation(const fs::path& path) {
  return IsNamedLikeOutlines(path) || IsNamedLikeTable(path) ||
         UnpackedTypeOf(path) == FileType::kJson;
}

std::string AnnotationName(const fs::path& path) {
  const fs::path name = BaseName(path);
  return IsNamedLikeSlide(name) ? name.stem() : name;
}

}  // namespace cdscore
