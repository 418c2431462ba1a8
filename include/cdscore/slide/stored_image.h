#pragma once

#include <cstdint>
#include <opencv2/core.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cdscore/core/error.h"

namespace cdscore {

// One of the images that a file holds. Only a scan's pixels are ever read: a label or a macro image
// can name the patient.
struct StoredImage {
  enum Role : uint8_t { kScan, kLabel, kMacro, kPreview };

  Role role = kScan;
  std::string name;
  cv::Size size;
  int planes = 1;                        // of focus
  std::optional<cv::Size2d> pixel_size;  // in micrometres
  bool tiled = true;
};

std::string Name(StoredImage::Role role);

// By its last word, as in "slide.vsi - macro image". Any other name is a scan's.
StoredImage::Role RoleNamed(const std::string& name);

// Of the same shape, and smaller.
bool IsSmallerCopy(cv::Size image, cv::Size full);

// Gives each image that still counts as a scan its role, by its name or else by the images beside
// it. A format that `describes_scenes` can be trusted where it gives two images one resolution.
void SortOutScans(std::vector<StoredImage>& images, bool describes_scenes);

// The index of the scan with the number `scene`, from 1. Without a number there must be only one.
size_t PickScan(const fs::path& path, const std::vector<StoredImage>& images,
                std::optional<int> scene);

class Options;
void DeclareScene(Options& options, std::optional<int>& scene);

}  // namespace cdscore
