#include <tiffio.h>

#include <opencv2/imgproc.hpp>

#include "cdscore/image/image_codecs.h"
#include "cdscore/image/jpeg2000.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/openslide_decoder.h"
#include "cdscore/slide/slide_view.h"
#include "support/slides.h"

namespace cdscore {
namespace {

cv::Mat ReadAll(const Slide& slide, double downsample = 1) {
  const SlideView view(slide, downsample, 1.001);
  return view.ReadInParallel(view.Bounds());
}

void PutStripedTiff(const char* path, const char* mode, const cv::Mat& pixels,
                    const char* description, double resolution) {
  TIFF* tiff = TIFFOpen(path, mode);
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, pixels.cols);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, pixels.rows);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, pixels.channels());
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
               pixels.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
  if (pixels.channels() == 4) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
  TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution);
  TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution);
  for (int y = 0; y < pixels.rows; ++y) TIFFWriteScanline(tiff, pixels.row(y).clone().data, y, 0);
  TIFFClose(tiff);
}

using Slides = InFolder;

TEST_F(Slides, LosslessFormatsGiveTheirPixels) {
  const cv::Mat rgb = Simulate({{301}, {203}}).rgb;
  WriteTiff("tiled.tif", rgb, {0.5}, TiffCompression::kLossless);
  PutStripedTiff("big-endian.tif", "wb", rgb, "ImageJ=1.54\nunit=micron\n", 2);
  for (const std::string& path : {PutPng("a.png", rgb), {"tiled.tif"}, {"big-endian.tif"}})
    EXPECT_EQ(MeanDifference(ReadAll(Slide(path)), rgb), 0) << path;
  EXPECT_EQ(Slide("tiled.tif").PlausibleMpp(), Mpp{0.5});
  EXPECT_EQ(Slide("big-endian.tif").PlausibleMpp(), Mpp{0.5});
}

TEST_F(Slides, TransparentPixelsAreGlassNotStain) {
  cv::Mat_<cv::Vec4b> rgba(1, 3);
  rgba << cv::Vec4b(0, 0, 0, 0), cv::Vec4b(0, 0, 0, 128), cv::Vec4b(10, 20, 30, 255);
  PutStripedTiff("a.tif", "w", rgba, "", 1);
  const cv::Mat_<cv::Vec3b> rgb = ReadAll(Slide("a.tif"));
  EXPECT_THAT(std::vector(rgb.begin(), rgb.end()),
              ElementsAre(cv::Vec3b::all(255), cv::Vec3b::all(127), cv::Vec3b(10, 20, 30)));
}

TEST_F(Slides, AnAreaHasTheSamePixelsHoweverItIsRead) {
  PutSlide("a.tif", 400, 0, {0.25});
  const Slide slide("a.tif");
  for (const double downsample : {0.6, 1.0, 1.45, 2.0, 3.0, 4.7}) {
    const SlideView view(slide, downsample, 1.01);
    const cv::Rect band(-20, 40, view.Bounds().width + 60, 120);
    const cv::Mat whole = view.Read(band);
    SlideView::BandReader reader(view, band);
    for (cv::Rect part(-20, 50, 100, 90); part.br().x <= band.br().x; part.x += 70) {
      ASSERT_LT(MeanDifference(reader.Read(part), whole(part - band.tl())), 0.15) << downsample;
    }
  }
}

TEST_F(Slides, ResamplingShiftsNothing) {
  cv::Mat rgb(400, 400, CV_8UC3, kWhite);
  rgb({190, 110, 40, 60}) = cv::Scalar::all(0);
  for (const double downsample : {0.5, 1.37, 2.0, 4.7}) {
    cv::Mat dark;
    cv::extractChannel(~ReadAll(Slide(rgb), downsample), dark, 0);
    const cv::Moments moments = cv::moments(dark);
    EXPECT_NEAR((moments.m10 / moments.m00 + 0.5) * downsample, 210, 0.3) << downsample;
    EXPECT_NEAR((moments.m01 / moments.m00 + 0.5) * downsample, 140, 0.3) << downsample;
  }
}

TEST_F(Slides, DamageIsAnErrorAndNeverBlankPixels) {
  const cv::Mat rgb = PutSlide("whole.tif", 600).rgb;
  PutPng("whole.png", rgb);
  Put("whole.jpg", EncodeJpeg(rgb, 80));
  for (const std::string extension : {".tif", ".png", ".jpg"}) {
    const std::string bytes = ReadBytes("whole" + extension);
    const std::string path = Put("cut" + extension, bytes.substr(0, bytes.size() / 2));
    EXPECT_THAT(ErrorOf([&] { ReadAll(Slide(path)); }), HasSubstr(path));
  }
  CorruptTile("whole.tif", {600, 300});
  EXPECT_THAT(ErrorOf([] { ReadAll(Slide("whole.tif")); }), HasSubstr("x=512, y=256"));
}

TEST_F(Slides, GreyscaleAndGiantImagesAreRefused) {
  PutStripedTiff("grey.tif", "w", cv::Mat::zeros(8, 8, CV_8U), "", 72);
  EXPECT_THAT(ErrorOf([] { Slide("grey.tif"); }), HasSubstr("brightfield"));
  std::string jpeg = EncodeJpeg(cv::Mat(8, 8, CV_8UC3, kWhite), 80);
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\xF0\xF0\xF0");
  EXPECT_THAT(ErrorOf([&] { Slide(Put("giant.jpg", jpeg)); }), HasSubstr("limit"));
}

using RealSlides = WithRealData;

TEST_F(RealSlides, SizesAndResolutionsAreThoseOfTheSources) {
  for (const auto& [path, width, height, mpp] :
       std::vector<std::tuple<std::string, int, int, double>>{
           {"ndpi/test3-DAPI-2-(387).ndpi", 3968, 4864, 0.228175},
           {"svs/CMU-1-Small-Region.svs", 2220, 2967, 0.499},
           {"svs/small.svs", 16, 16, 0.499},
           {"svs/1065626.svs", 11952, 10249, 0.5026},
           {"svs/tcga-cr-7395-01a-01-ts1.svs", 4443, 3567, 0},
           {"tiff/boxes.tiff", 300, 250, 0},
           {"tiff/valid_tiff.tif", 205, 205, 0},
           {"ome-tiff/OS-2-ndpi.ome.tif", 2202, 2202, 0.2270995},
           {"ome-tiff/OS-1-detail.ome.tif", 1101, 1101, 0.2270995},
           {"dicom/boxes/boxes_1.dcm", 16, 16, 0.499},
           {"dicom/highdicom/sm_image.dcm", 50, 50, 0.499}}) {
    const Slide slide(RealData("formats/" + path));
    EXPECT_EQ(slide.Info().size, cv::Size(width, height)) << path;
    EXPECT_NEAR(slide.PlausibleMpp().value_or(Mpp()).value, mpp, 1e-6) << path;
    EXPECT_LT(cv::mean(ReadAll(slide, 4))[1], 255) << path;
  }
}

TEST_F(RealSlides, TheDirectDecoderEqualsOpenSlide) {
  for (const char* path : {"formats/svs/CMU-1-Small-Region.svs", "data/slides/colon-he.svs"}) {
    const cv::Rect area(900, 700, 1000, 800);
    cv::Mat reference(area.size(), CV_8UC3);
    OpenWithOpenSlide(RealData(path)).decoder->Read(0, area, reference);
    const Slide slide(RealData(path));
    EXPECT_EQ(MeanDifference(SlideView(slide, 1, 1.01).Read(area), reference), 0) << path;
    cv::resize(reference, reference, {}, 0.5, 0.5, cv::INTER_AREA);
    EXPECT_LT(MeanDifference(SlideView(slide, 2, 1.01).Read({450, 350, 500, 400}), reference), 2)
        << path;
  }
}

TEST_F(RealSlides, Jpeg2000EqualsOpenSlideInBothColourSpaces) {
  for (const char* path : {"formats/svs/1065626.svs", "formats/svs/tcga-cr-7395-01a-01-ts1.svs"}) {
    const cv::Rect area(2400, 1500, 800, 800);
    cv::Mat reference(area.size(), CV_8UC3);
    OpenWithOpenSlide(RealData(path)).decoder->Read(0, area, reference);
    const Slide slide(RealData(path));
    const cv::Mat ours = SlideView(slide, 1, 1.01).Read(area);
    EXPECT_LE(cv::norm(ours, reference, cv::NORM_INF), 1) << path << ": YCbCr is rounded otherwise";
    cv::resize(reference, reference, {}, 0.5, 0.5, cv::INTER_AREA);
    EXPECT_LT(MeanDifference(SlideView(slide, 2, 1.01).Read({1200, 750, 400, 400}), reference), 6)
        << path;
  }
}

TEST_F(Slides, AJpeg2000TileShrinksPastItsWaveletsAndIsRefusedCutShort) {
  // Red rises by 8 a column and green by 8 a row, without loss; it has one wavelet level.
  const std::string bytes = ReadBytes(SourceFile("tests/fuzz/gradient.j2k"));
  const cv::Size size(32, 32);
  EXPECT_EQ(DecodeJpeg2000({bytes, size}, 1).at<cv::Vec3b>(2, 5), cv::Vec3b(40, 16, 100));
  EXPECT_NEAR(DecodeJpeg2000({bytes, size}, 8).at<cv::Vec3b>(0, 2)[0], 8 * 19.5, 4.5);
  EXPECT_THAT(ErrorOf([&] { DecodeJpeg2000({bytes, size / 2}, 1); }), HasSubstr("another size"));
  for (size_t kept = 0; kept + 2 < bytes.size(); ++kept)
    EXPECT_NE(ErrorOf([&] { DecodeJpeg2000({bytes.substr(0, kept), size}, 2); }), "") << kept;
}

TEST_F(RealSlides, TheNdpiShortcutEqualsOpenSlideOnEveryLevel) {
  for (const char* path :
       {"formats/ndpi/test3-DAPI-2-(387).ndpi", "data/slides/node-cytokeratin.ndpi"}) {
    const Slide slide(RealData(path));
    const OpenedSlide reference = OpenWithOpenSlide(RealData(path));
    for (int level = 0; level < std::ssize(slide.Pixels().Levels()); ++level) {
      const cv::Size size = slide.Pixels().Levels()[level].size;
      const cv::Rect area(cv::Point(size / 3) + cv::Point(1, 3), cv::Point(size));
      const cv::Mat ours(area.size(), CV_8UC3);
      const cv::Mat theirs(area.size(), CV_8UC3);
      slide.Pixels().Read(level, area, ours);
      reference.decoder->Read(level, area, theirs);
      EXPECT_EQ(MeanDifference(ours, theirs), 0) << path << " " << level;
    }
  }
}

TEST_F(RealSlides, YCbCrTilesTaggedAsRgbKeepTheirColours) {
  const cv::Scalar mean =
      cv::mean(ReadAll(Slide(RealData("formats/ome-tiff/OS-2-ndpi.ome.tif")), 8));
  EXPECT_GT(mean[1], 150);
  EXPECT_GT(mean[2], mean[0]);
}

TEST_F(RealSlides, ACutOrCorruptNdpiFails) {
  std::string bytes = ReadBytes(RealData("data/slides/node-cytokeratin.ndpi"));
  for (const double share : {0.3, 0.9, 0.999}) {
    Put("cut.ndpi",
        bytes.substr(0, static_cast<size_t>(share * static_cast<double>(bytes.size()))));
    EXPECT_THAT(Fails({"detect", "cut.ndpi"}), HasSubstr("cut short")) << share;
  }
  std::fill_n(&bytes[bytes.size() / 3], 3000, '\0');
  EXPECT_THAT(Fails({"detect", Put("corrupt.ndpi", bytes)}), HasSubstr("damaged near x="));
  EXPECT_THAT(Tree("cdscore-out"), testing::IsEmpty());
}

}  // namespace
}  // namespace cdscore
