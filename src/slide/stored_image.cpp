#include "cdscore/slide/stored_image.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"
#include "cdscore/io/options.h"

namespace cdscore {
namespace {

// Screens and printers leave their own resolutions in a file.
std::optional<double> MicronsPerPixel(const StoredImage& image) {
  if (!image.pixel_size || image.pixel_size->width > kCoarsestOverviewMpp.value)
    return std::nullopt;
  return image.pixel_size->width;
}

// Whether `image` is there to show `scan`, or its slide.
bool Accompanies(const StoredImage& image, const StoredImage& scan, bool describes_scenes) {
  constexpr double kCoarser = 4;
  const std::optional<double> mpp = MicronsPerPixel(image);
  const std::optional<double> scan_mpp = MicronsPerPixel(scan);
  if (mpp.has_value() != scan_mpp.has_value()) return scan_mpp.has_value();
  const double shrink = 1.0 * scan.size.width / image.size.width;
  const bool is_copy = IsSmallerCopy(image.size, scan.size);
  if (mpp && scan_mpp) {
    const double coarser = *mpp / *scan_mpp;
    if (coarser > kCoarser || (is_copy && std::abs(coarser / shrink - 1) < 0.05)) return true;
    if (describes_scenes) return false;
  }
  if (!image.tiled && (scan.tiled || shrink >= kCoarser)) return true;
  return is_copy && std::abs(scan.size.width / std::round(shrink) - image.size.width) <= 1;
}

std::string Description(int number, const StoredImage& scan) {
  return Format("{} {}({} x {} px)", number, scan.name.empty() ? "" : Quoted(scan.name) + " ",
                scan.size.width, scan.size.height);
}

}  // namespace

std::string Name(StoredImage::Role role) {
  static constexpr std::array kNames = {"scan", "label", "macro", "preview"};
  return kNames.at(role);
}

StoredImage::Role RoleNamed(const std::string& name) {
  static const std::map<std::string, StoredImage::Role> kRoles = {
      {"label", StoredImage::kLabel},      {"barcode", StoredImage::kLabel},
      {"macro", StoredImage::kMacro},      {"slidepreview", StoredImage::kMacro},
      {"overview", StoredImage::kPreview}, {"preview", StoredImage::kPreview},
      {"thumbnail", StoredImage::kPreview}};
  std::string letters = ReplaceAll(Lower(name), "image", " ");
  std::ranges::replace_if(letters, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const std::string_view words = Trim(letters);
  const auto role = kRoles.find(std::string(words.substr(words.rfind(' ') + 1)));
  return role == kRoles.end() ? StoredImage::kScan : role->second;
}

bool IsSmallerCopy(cv::Size image, cv::Size full) {
  const double scale = 1.0 * image.width / full.width;
  return scale < 0.75 &&
         std::abs(image.height - full.height * scale) <= 1 + 1.0 * full.height / full.width;
}

void SortOutScans(std::vector<StoredImage>& images, bool describes_scenes) {
  for (StoredImage& image : images) {
    const StoredImage::Role named = RoleNamed(image.name);
    // People export an overview to work on it.
    const bool stands_alone = named == StoredImage::kPreview && images.size() == 1;
    if (image.role == StoredImage::kScan && !stands_alone) image.role = named;
  }
  for (StoredImage& image : images) {
    const auto is_accompanied = [&](const StoredImage& other) {
      return &other != &image && other.role == StoredImage::kScan &&
             Accompanies(image, other, describes_scenes);
    };
    if (image.role == StoredImage::kScan && std::ranges::any_of(images, is_accompanied))
      image.role = StoredImage::kPreview;
  }
}

size_t PickScan(const fs::path& path, const std::vector<StoredImage>& images,
                std::optional<int> scene) {
  constexpr size_t kMaxListed = 12;
  std::vector<size_t> scans;
  std::vector<std::string> listed;
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].role != StoredImage::kScan) continue;
    scans.push_back(i);
    if (listed.size() < kMaxListed)
      listed.push_back(Description(static_cast<int>(scans.size()), images[i]));
  }
  if (scans.empty())
    throw Error(path, "holds only a label, a macro image or a preview; export the scan itself");
  if (scene ? *scene <= std::ssize(scans) : scans.size() == 1) return scans[scene.value_or(1) - 1];
  throw Error(
      path, Format("holds {} scenes: {}{}; pick one with --scene N, or in a cohort's scene column",
                   scans.size(), Join(listed), scans.size() > kMaxListed ? ", ..." : ""));
}

void DeclareScene(Options& options, std::optional<int>& scene) {
  options.Add("scene", scene, "Of a file with several scans, the one to read; see cdscore info")
      .Within(1, 1e6);
}

}  // namespace cdscore
