// The baseline of the benchmarks: reads all of level 0 on one thread, and does nothing with it.

#include <openslide/openslide.h>

#include <algorithm>
#include <cstdint>
#include <vector>

int main(int argc, char** argv) {
  openslide_t* slide = argc == 2 ? openslide_open(argv[1]) : nullptr;
  if (slide == nullptr) return 2;
  int64_t width = 0;
  int64_t height = 0;
  openslide_get_level0_dimensions(slide, &width, &height);
  // Whole tiles of both NDPI and SVS, so that nothing is decoded twice.
  constexpr int64_t kWidth = 4096;
  constexpr int64_t kHeight = 256;
  std::vector<uint32_t> pixels(kWidth * kHeight);
  for (int64_t y = 0; y < height; y += kHeight) {
    for (int64_t x = 0; x < width; x += kWidth) {
      openslide_read_region(slide, pixels.data(), x, y, 0, std::min(kWidth, width - x),
                            std::min(kHeight, height - y));
    }
  }
  const bool failed = openslide_get_error(slide) != nullptr;
  openslide_close(slide);
  return failed ? 1 : 0;
}
