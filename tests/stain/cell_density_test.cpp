#include "cdscore/stain/cell_density.h"
#include "support/support.h"

namespace cdscore {
namespace {

TEST(DabMeter, EqualsScikitImagesDeconvolutionOnQuPathsScale) {
  cv::Mat_<cv::Vec3b> rgb(40, 40);
  for (int i = 0; i < 1600; ++i) rgb(i) = cv::Vec3b(150 + i % 37, 100 + i % 53, 60 + i % 71);
  const DabMeter meter(cv::Vec3b::all(243));
  const Box nucleus = Box::Around({20.37, 18.1}, 14, 10);
  // Six times scikit-image's separate_stains(rgb / 243) with QuPath's vectors, over the same
  // pixels.
  EXPECT_NEAR(meter.MeanBetween(rgb, Box::Around(nucleus.Centre(), 0, 0), nucleus), 0.525269, 1e-5);
  EXPECT_NEAR(meter.MeanBetween(rgb, nucleus, nucleus.Grown(4)), 0.516495, 1e-5);
  EXPECT_TRUE(std::isnan(meter.MeanBetween(rgb, nucleus, Box::Around({-9, -9}, 4, 4))));
}

}  // namespace
}  // namespace cdscore
