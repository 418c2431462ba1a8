#include <opencv2/imgproc.hpp>

#include "cdscore/annotation/read.h"
#include "cdscore/image/mask.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/files.h"
#include "cdscore/slide/slide_view.h"
#include "support/slides.h"

namespace cdscore {
namespace {

// Runs detect into a folder of its own.
Cells Detect(Arguments arguments, const Arguments& environment = {}) {
  static int runs = 0;
  const fs::path out = "run" + std::to_string(runs++);
  const fs::path cells = out / BaseName(arguments[0]) / "cells.csv";
  arguments.insert(arguments.begin(), {"detect", "--out", out});
  Succeeds(arguments, environment);
  fs::copy_file(cells, "last.csv", fs::copy_options::overwrite_existing);
  return ReadCells(cells);
}

using Detector = InFolder;

TEST_F(Detector, FindsSimulatedCellsInPlaceAtAnyResolution) {
  for (const double mpp : {0.1, 0.23, 0.34, 0.5, 1.0}) {
    const SimulatedSlide slide = PutSlide("a.tif", 480, 0, {mpp});
    EXPECT_GT(MatchedShare(slide.cells, Detect({"a.tif"}), 2 / mpp, /*same_class=*/true), 0.9)
        << mpp;
  }
}

TEST_F(Detector, AnEnsembleOfOneModelTwiceFindsEachCellOnce) {
  PutSlide("a.tif");
  EXPECT_GT(
      MatchedShare(Detect({"a.tif"}), Detect({"a.tif", "--model", "ihc", "--model", "ihc"}), 0.1),
      0.995);
}

class RealDetector : public WithRealData {
 protected:
  static std::string Mosaic() {
    WriteTiff("mosaic.tif", RealMosaic(17, 16), {0.24}, TiffCompression::kJpeg);
    return "mosaic.tif";
  }
};

TEST_F(RealDetector, CellsAreByteIdenticalForAnyThreadsAndInstructionSet) {
  Detect({Mosaic(), "--threads", "1", "--tile-px", "512"});
  const std::string reference = ReadText("last.csv");
  for (const char* threads : {"2", "7"}) {
    Detect({"mosaic.tif", "--threads", threads, "--tile-px", "512"});
    EXPECT_TRUE(ReadText("last.csv") == reference) << threads;
  }
  Detect({"mosaic.tif", "--tile-px", "512"},
         {"ONEDNN_MAX_CPU_ISA=AVX2", "ATEN_CPU_CAPABILITY=avx2"});
  EXPECT_TRUE(ReadText("last.csv") == reference);
}

TEST_F(RealDetector, Int8AgreesWithFloat32) {
  const Cells reference = Detect({Mosaic(), "--precision", "float32"});
  const Cells cells = Detect({"mosaic.tif"});
  EXPECT_GE(MatchedShare(reference, cells, 2 / 0.24, /*same_class=*/true), 0.97);
  ExpectCountsWithin(reference, cells, 0.02);
}

TEST_F(RealDetector, TilesLeaveNoSeams) {
  const Cells whole = Detect({Mosaic(), "--tile-px", "4096"});
  for (const Arguments& grid : {Arguments{"mosaic.tif"},
                                {"mosaic.tif", "--tile-shift-px", "352"},
                                {"mosaic.tif", "--tile-px", "512"}}) {
    const Cells cells = Detect(grid);
    EXPECT_GE(MatchedShare(whole, cells, 2 / 0.24, /*same_class=*/true), 0.98) << grid.back();
    ExpectCountsWithin(whole, cells, 0.01);
  }
  // Tiles of 256 px at half scale meet every 512 px.
  const auto on_borders = [](const Cells& cells) {
    return static_cast<double>(std::ranges::count_if(cells, [](const Cell& cell) {
      return std::min(std::abs(std::remainder(cell.centre.x, 512)),
                      std::abs(std::remainder(cell.centre.y, 512))) < 16;
    }));
  };
  EXPECT_NEAR(on_borders(Detect({"mosaic.tif", "--tile-px", "256"})) / on_borders(whole), 1, 0.02);
}

TEST_F(RealDetector, TheSamePixelsGiveTheSameCellsInAnyContainer) {
  const fs::path ndpi = RealData("data/slides/node-cytokeratin.ndpi");
  const Cells all = Detect({ndpi});
  EXPECT_GT(all.size(), 25'000);
  EXPECT_LT(100 * CountByClass(all)[Index(CellClass::kImmune)], all.size());

  const cv::Rect area(5120, 3072, 1536, 1792);
  const Slide slide(ndpi);
  const cv::Mat rgb = SlideView(slide, 1, 1.01).Read(area);
  // A part shows the slide's glass, or it would be balanced by another colour.
  rgb.rowRange(rgb.rows - 256, rgb.rows) = cv::Scalar::all(244);
  WriteTiff("part.tif", rgb, {0.5}, TiffCompression::kJpeg);
  const auto inner = [&](Cells cells, Point shift) {
    for (Cell& cell : cells) cell.centre = cell.centre + shift;
    std::erase_if(cells, [&](const Cell& cell) {
      return !ToBox(area - cv::Size(0, 256)).Grown(-64).Contains(cell.centre);
    });
    return cells;
  };
  const Cells reference = inner(all, {});
  EXPECT_GT(
      MatchedShare(reference,
                   inner(Detect({PutPng("part.png", rgb), "--mpp", "0.5"}), ToBox(area).min), 0.3),
      0.98);
  EXPECT_GT(MatchedShare(reference, inner(Detect({"part.tif"}), ToBox(area).min), 2), 0.93);
}

}  // namespace
}  // namespace cdscore
