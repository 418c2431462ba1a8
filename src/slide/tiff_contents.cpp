#include "cdscore/slide/tiff_contents.h"

#include <map>
#include <ranges>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/json.h"
#include "cdscore/slide/decoder.h"
#include "cdscore/slide/ome_xml.h"

namespace cdscore {
namespace {

// The directories of one stored image.
struct Directories {
  std::vector<TiffLevel> planes;
  std::vector<TiffImage> smaller;  // copies that follow it in the file
};

// The text that follows `key`, up to one of `ends`.
std::string FieldOf(const std::string& description, std::string_view key, const char* ends) {
  const size_t at = description.find(key);
  if (at == std::string::npos) return "";
  const size_t start = at + key.size();
  return description.substr(start, description.find_first_of(ends, start) - start);
}

// Only what tells a label or the like from a scan. The rest may name the patient.
std::string KindOf(const TiffImage& image) {
  const std::string& text = image.description;
  for (const std::string& name :
       {FieldOf(text, "<ImageType>", "<"), FieldOf(text, "\n", " \r\n"),
        text.substr(0, text.find_first_of(" \r\n")), text.substr(0, 40)}) {
    if (const StoredImage::Role role = RoleNamed(name); role != StoredImage::kScan)
      return Name(role);
  }
  return "";
}

bool IsLevelOf(const TiffImage& image, const TiffImage& full) {
  return IsSmallerCopy(image.size, full.size) && image.samples == full.samples &&
         image.bits == full.bits && KindOf(image).empty();
}

TiffPyramid PyramidOf(const TiffLevel& full, const std::vector<TiffImage>& smaller) {
  std::map<int, TiffLevel, std::greater<>> by_width;
  for (size_t channel = 0; channel < full.size(); ++channel) {
    std::vector<TiffImage> copies = smaller;
    TiffFile file(full[channel].file);
    for (const uint64_t child : full[channel].children) copies.push_back(file.ImageAt(child));
    for (TiffImage& copy : copies) {
      if (!IsLevelOf(copy, full[channel])) continue;
      TiffLevel& level = by_width[copy.size.width];
      if (level.size() == channel) level.push_back(std::move(copy));
    }
  }
  TiffPyramid pyramid = {full};
  for (auto& [width, level] : by_width) {
    if (level.size() == full.size()) pyramid.push_back(std::move(level));
  }
  return pyramid;
}

// Aperio and its imitators put the scan first, and state its resolution in words.
bool IsLikeAperio(const TiffImage& first) {
  return first.description.starts_with("Aperio") ||
         first.description.find("|MPP") != std::string::npos;
}

std::optional<cv::Size2d> AperioPixelSize(const std::string& description) {
  const std::string field = FieldOf(ReplaceAll(description, " ", ""), "|MPP=", "|;\r\n");
  const std::optional<double> mpp = ParseNumber(ReplaceAll(field, ",", "."));
  return mpp ? std::optional(cv::Size2d(*mpp, *mpp)) : std::nullopt;
}

// ImageJ counts channels first, and then planes of focus. Any other file has one directory an
// image.
Directories StackAt(const std::vector<TiffImage>& all, size_t first) {
  const std::string& header = all[0].description;
  const auto count = [&](const char* key) -> size_t {
    return header.starts_with("ImageJ")
               ? ParseWholeNumber(FieldOf(header, key, "\n"), 1).value_or(1)
               : 1;
  };
  const size_t channels = count("\nchannels=");
  const size_t planes = count("\nslices=");
  if (channels * planes > all.size() - first) return {{{all[first]}}};
  Directories stack;
  for (auto next = all.begin() + static_cast<ptrdiff_t>(first); stack.planes.size() < planes;
       next += static_cast<ptrdiff_t>(channels))
    stack.planes.emplace_back(next, next + static_cast<ptrdiff_t>(channels));
  return stack;
}

TiffScan FindPlainScan(const fs::path& path, const std::vector<TiffImage>& all,
                       std::optional<int> scene) {
  const bool is_aperio = IsLikeAperio(all[0]);
  TiffScan scan{.format = all[0].description.starts_with("Aperio") ? "aperio" : "tiff",
                .dialect = {.is_aperio = is_aperio}};
  std::vector<Directories> stored;
  size_t last_full = 0;
  for (size_t i = 0; i < all.size();) {
    const TiffImage& image = all[i];
    const bool is_lesser = i > 0 && (is_aperio || image.reduced);
    if (is_lesser && image.tiled && IsLevelOf(image, stored[last_full].planes[0][0])) {
      stored[last_full].smaller.push_back(all[i++]);
      continue;
    }
    if (!is_lesser) last_full = stored.size();
    const Directories& stack = stored.emplace_back(StackAt(all, i));
    const std::string kind = KindOf(image);
    const bool is_scan = !is_lesser || !kind.empty();
    scan.images.push_back(
        {.role = is_scan ? StoredImage::kScan : StoredImage::kPreview,
         .name = kind,
         .size = image.size,
         .planes = static_cast<int>(stack.planes.size()),
         .pixel_size = is_aperio ? AperioPixelSize(image.description) : image.pixel_size,
         .tiled = image.tiled});
    i += stack.planes.size() * stack.planes[0].size();
  }
  SortOutScans(scan.images, /*describes_scenes=*/false);
  const size_t picked = PickScan(path, scan.images, scene);
  scan.pixel_size = scan.images[picked].pixel_size;
  for (const TiffLevel& plane : stored[picked].planes)
    scan.planes.push_back(PyramidOf(plane, stored[picked].smaller));
  return scan;
}

// The directories of an OME-TIFF, which may lie in several files.
class OmeFiles {
 public:
  OmeFiles(const fs::path& path, std::vector<TiffImage> own) : path_(path) {
    files_[""] = std::move(own);
  }

  const TiffImage& At(const OmePlane& plane) {
    if (!files_.contains(plane.file)) {
      const fs::path other = path_.parent_path() / plane.file;
      if (!fs::is_regular_file(other))
        throw Error(path_, Format("keeps a part of its scan in {}; put that beside it",
                                  Quoted(plane.file)));
      files_[plane.file] = TiffFile(other).Images();
    }
    const std::vector<TiffImage>& images = files_.at(plane.file);
    if (plane.directory >= images.size())
      throw CutShort(path_, "it has fewer images than its OME-XML lists");
    return images[plane.directory];
  }

 private:
  const fs::path& path_;
  std::map<std::string, std::vector<TiffImage>> files_;
};

TiffScan FindOmeScan(const fs::path& path, std::vector<OmeImage> described, OmeFiles files,
                     std::optional<int> scene) {
  TiffScan scan{.format = "ome-tiff"};
  const auto own_plane = [](const OmeImage& image) -> const OmePlane* {
    for (const OmePlane& plane : image.planes | std::views::join) {
      if (plane.file.empty()) return &plane;
    }
    return nullptr;
  };
  // Each file of a set describes the whole set, which tells a label even in a file of its own.
  std::vector<StoredImage> all;
  for (const OmeImage& image : described) {
    const OmePlane* own = own_plane(image);
    if (image.size.empty()) throw CutShort(path, "its OME-XML gives an image no size");
    all.push_back({.name = image.name,
                   .size = image.size,
                   .planes = static_cast<int>(image.planes.size()),
                   .pixel_size = image.pixel_size,
                   .tiled = own == nullptr || files.At(*own).tiled});
    if (own != nullptr && !image.pixel_size) all.back().pixel_size = files.At(*own).pixel_size;
  }
  SortOutScans(all, /*describes_scenes=*/true);
  for (size_t i = 0; i < all.size(); ++i) {
    if (own_plane(described[i]) != nullptr) scan.images.push_back(all[i]);
  }
  std::erase_if(described, [&](const OmeImage& image) { return own_plane(image) == nullptr; });
  const size_t picked = PickScan(path, scan.images, scene);
  scan.pixel_size = scan.images[picked].pixel_size;
  scan.dialect = {.is_ome = true, .significant_bits = described[picked].significant_bits};
  for (const std::vector<OmePlane>& channels : described[picked].planes) {
    TiffLevel level = {files.At(channels[0])};
    // Some writers count the three samples of one directory as three channels.
    for (size_t i = 1; i < channels.size() && level[0].samples == 1; ++i)
      level.push_back(files.At(channels[i]));
    scan.planes.push_back(PyramidOf(level, {}));
  }
  return scan;
}

}  // namespace

TiffScan FindTiffScan(const fs::path& path, std::optional<int> scene) {
  std::vector<TiffImage> all = TiffFile(path).Images();
  std::vector<OmeImage> described = ReadOmeImages(path, all[0].description);
  if (described.empty()) return FindPlainScan(path, all, scene);
  return FindOmeScan(path, std::move(described), OmeFiles(path, std::move(all)), scene);
}

}  // namespace cdscore
