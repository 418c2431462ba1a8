#include <map>
#include <memory>

#include "cdscore/analysis/analysis_settings.h"
#include "cdscore/annotation/read.h"
#include "cdscore/cohort/manifest.h"
#include "cdscore/dataset/dataset.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/image/jpeg2000.h"
#include "cdscore/image/mask_file.h"
#include "cdscore/io/files.h"
#include "cdscore/nodes/scorer.h"
#include "cdscore/result/curve_file.h"
#include "cdscore/slide/image_decoder.h"
#include "cdscore/slide/ndpi_decoder.h"
#include "cdscore/slide/slide_paths.h"
#include "cdscore/slide/tiff_decoder.h"
#include "cdscore/train/recipe.h"
#include "fuzz/seeds.h"
#include "fuzz/targets.h"

namespace cdscore {
namespace {

const SlideFrame kFrame{.mpp = Mpp{0.25}, .glass = SlideFrame::Glass{{500, 500}, {0.004, 0.004}}};

void ReadMarks(const fs::path& file) {
  ReadRegions(file, kFrame);
  ReadCells(file, kFrame);
}

// Each reader gets its turn, whatever the others say.
void ReadTables(const fs::path& file) {
  const bool any = Accepts({ReadMarks}, file) + Accepts({ReadCurve}, file) +
                       Accepts({[](const fs::path& path) { Manifest::Read(path, ""); }}, file) +
                       Accepts({[](const fs::path& path) { ReadDataset(path, {}, {}); }}, file) >
                   0;
  if (!any) throw Error(file, "is no table");
}

void ReadConfig(const fs::path& file) {
  struct {
    Recipe recipe;
    AnalysisSettings detect;
  } settings;
  Options options;
  settings.recipe.Declare(options);
  settings.detect.Declare(options);
  options.Apply(ConfigFile::Read(file));
  Dump(options.Record());
}

// The file is the header alone: nearly all of a model is weights, which any bytes can be.
void ReadModelHeader(const fs::path& file) {
  const std::string header = ReadBytes(file);
  const uint64_t length = header.size();
  const std::string bytes = std::string(reinterpret_cast<const char*>(&length), sizeof(length)) +
                            header + SeedModel().second;
  Accepts({[&](const fs::path&) { Safetensors::Parse(header); }}, file);
  ParseJson(Model::Parse(bytes).provenance, file);
}

void ReadScorer(const fs::path& file) {
  const std::string text = ReadText(file);
  // The trees are text within the scorer's text, where mutations would only break the quoting.
  const NodeScorer scorer =
      NodeScorer::Parse(text.starts_with("{\"learner\"") ? ScorerAround(text) : text);
  scorer.Score({Features{}, Features{9, 9, 9}});
  scorer.Describe();
}

void ReadCorners(const Decoder& decoder) {
  for (int level = 0; level < std::ssize(decoder.Levels()); ++level) {
    const cv::Rect all({}, decoder.Levels()[level].size);
    for (const cv::Point corner : {cv::Point(3, 5), all.br() - cv::Point(40, 40)}) {
      const cv::Rect area = cv::Rect(corner, cv::Size(40, 40)) & all;
      if (!area.empty()) decoder.Read(level, area, cv::Mat(area.size(), CV_8UC3));
    }
  }
}

void ReadTiff(const fs::path& file) { ReadCorners(*OpenTiff(file, 1).decoder); }

void ReadJpeg2000(const fs::path& file) {
  for (const int shrink : {1, 4}) DecodeJpeg2000({ReadBytes(file), {32, 32}, shrink == 1}, shrink);
}

// Stands in for OpenSlide, which is not ours to fuzz.
class NoOpenSlide : public Decoder {
 public:
  NoOpenSlide() {
    levels_ = {{1, kSeedNdpiSize, kSeedNdpiStrip}, {2, kSeedNdpiSize / 2, kSeedNdpiStrip / 2}};
  }
  void Read(int /*level*/, cv::Rect /*area*/, cv::Mat /*rgb*/) const override {
    throw Error("left to OpenSlide");
  }
};

void ReadNdpi(const fs::path& file) {
  ReadCorners(*AccelerateNdpi(file, std::make_unique<NoOpenSlide>()));
}

void ReadImages(const fs::path& file) {
  const auto read_mask_file = [](const fs::path& path) {
    ReadMaskFile(path, [](cv::Rect, const cv::Mat&) {});
  };
  const bool is_mask = Accepts({[](const fs::path& path) { ReadTruthMask(path, 1); }}, file) +
                           Accepts({read_mask_file}, file) >
                       0;
  DicomSeriesOf(file);
  if (!OpenImage(file) && !is_mask) throw Error(file, "is no image");
}

}  // namespace

const std::map<std::string, FuzzTarget>& FuzzTargets() {
  static const std::map<std::string, FuzzTarget> kTargets = {
      {"config", {ReadConfig, ConfigSeeds}},
      {"geojson", {ReadMarks, GeoJsonSeeds}},
      {"image", {ReadImages, ImageSeeds}},
      {"jpeg2000",
       {ReadJpeg2000,
        [] { return std::vector{ReadBytes(CDSCORE_SOURCE_DIR "/tests/fuzz/gradient.j2k")}; }}},
      {"model", {ReadModelHeader, [] { return std::vector{SeedModel().first}; }}},
      {"ndpi", {ReadNdpi, NdpiSeeds}},
      {"scorer", {ReadScorer, ScorerSeeds}},
      {"table", {ReadTables, TableSeeds}},
      {"tiff", {ReadTiff, TiffSeeds}},
      {"xml", {ReadMarks, XmlSeeds}}};
  return kTargets;
}

bool Accepts(const FuzzTarget& target, const fs::path& file) {
  try {
    target.read(file);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace cdscore
