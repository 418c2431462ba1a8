// Reads all of a slide's finest level with cdscore's own decoders, on all threads, and does nothing
// else.
#include <malloc.h>
#include <tbb/parallel_for.h>

#include <iostream>

#include "cdscore/slide/slide_view.h"

int main(int argc, char** argv) try {
  if (argc != 2) throw cdscore::UsageError("usage: read_with_cdscore SLIDE");
  // As in the executable.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  cv::setNumThreads(0);
  const cdscore::SlideView view(cdscore::Slide(argv[1]), 1, 1.001);
  const cv::Rect all = view.Bounds();
  constexpr int kSide = 512;
  tbb::parallel_for(0, all.height, kSide, [&](int y) {
    cv::ipp::setUseIPP(false);
    for (int x = 0; x < all.width; x += kSide) view.Read(cv::Rect(x, y, kSide, kSide) & all);
  });
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
