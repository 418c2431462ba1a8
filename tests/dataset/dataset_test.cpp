#include "cdscore/dataset/dataset.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/image/image_codecs.h"
#include "support/support.h"

namespace cdscore {
namespace {

using Datasets = InFolder;

TEST_F(Datasets, AManifestGivesPathsBesideItAndItsPatientsAsGroups) {
  Put("set/manifest.csv",
      "Our "
      "lab\nImage;Cells;Count;MPP;Split;Patient\na.png;a.csv;;0,25;Train;p1\nb.png;;7;;test;p2\n");
  for (const char* file : {"set/a.png", "set/a.csv", "set/b.png"}) Put(file, "");
  const std::vector<DatasetEntry> entries = ReadDataset("set", {}, {}).entries;
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[0].cells, fs::canonical("set/a.csv"));
  EXPECT_EQ(entries[0].mpp, Mpp{0.25});
  EXPECT_EQ(entries[0].split + entries[0].group, "trainp1");
  EXPECT_EQ(entries[1].count, 7);
  EXPECT_EQ(ReadDataset("set", {}, Mpp{0.5}).entries[0].mpp, Mpp{0.5});
}

TEST_F(Datasets, AMaskMarksOneValueAndFitsItsImage) {
  cv::Mat values = cv::Mat::zeros(4, 4, CV_8U);
  values.row(0) = 1;
  values.col(0) = 2;
  Put("mask.png", EncodePng(values));
  EXPECT_EQ(cv::countNonZero(ReadTruthMask("mask.png", 1)), 3);
  EXPECT_THAT(ErrorOf([] { ReadTruthMask("mask.png", {}); }), HasSubstr("--mask-value"));
  EXPECT_THAT(ErrorOf([&] { RequireMaskFits("mask.png", values, {5, 4}); }), HasSubstr("5 x 4"));
}

}  // namespace
}  // namespace cdscore
