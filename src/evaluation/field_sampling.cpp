#include "cdscore/evaluation/field_sampling.h"

#include <algorithm>
#include <array>

#include "cdscore/annotation/write.h"
#include "cdscore/core/format.h"
#include "cdscore/core/random.h"
#include "cdscore/core/text.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table.h"
#include "cdscore/result/file_names.h"
#include "cdscore/result/versions.h"
#include "cdscore/slide/many_slides.h"
#include "cdscore/slide/slide_paths.h"
#include "cdscore/tissue/tissue_detection.h"

namespace cdscore {
namespace {

// The squares of a grid that are at least half tissue. Artefacts stay in: a detector must be judged
// on them too.
std::vector<cv::Rect> TissueSquares(const Mask& tissue, cv::Rect bounds, int side) {
  std::vector<cv::Rect> squares;
  for (int y = bounds.y; y + side <= bounds.br().y; y += side) {
    for (int x = bounds.x; x + side <= bounds.br().x; x += side) {
      const cv::Rect square(x, y, side, side);
      if (cv::mean(tissue.pixels(tissue.raster.PixelsIn(ToBox(square))))[0] >= 127)
        squares.push_back(square);
    }
  }
  return squares;
}

void SampleSlide(const SamplingSettings& settings, size_t index, ResultFolder& result,
                 Table& manifest) {
  const Slide slide(settings.slides[index], settings.scene);
  const TissueDetection detected = TissueDetection::Of(slide, settings.mpp);
  std::vector<cv::Rect> squares = TissueSquares(detected.tissue, slide.Info().bounds,
                                                cvRound(detected.mpp.ToPixels(settings.side)));
  if (squares.empty())
    throw Error(slide.Path(), "has no field of that size that is half tissue; lower --field-um");
  if (std::ssize(squares) < settings.fields)
    LogWarning(Format("{}: has room for only {} fields", slide.Path().string(), squares.size()));
  Random{settings.seed, static_cast<int64_t>(index)}.Shuffle(squares);
  squares.resize(std::min<size_t>(squares.size(), settings.fields));

  const std::string name = FolderNameOf(slide.Path());
  const SlideView view(slide, 1, 1.001);
  Regions outlines;
  Progress progress(name, std::ssize(squares));
  for (const cv::Rect square : squares) {
    const std::string number = std::to_string(outlines.size() + 1);
    const std::string field = Join(std::array{name, number}, "-field-");
    outlines.push_back({"Field " + number, Shape(1, {Corners(ToBox(square))})});
    WriteTiff(result.Stage("images/" + field + ".tif"), view.ReadInParallel(square), detected.mpp,
              TiffCompression::kLossless);
    manifest.rows.push_back({"images/" + field + ".tif", "cells/" + field + ".geojson",
                             detected.mpp.value, nullptr, name, square.x, square.y, square.width,
                             square.height});
    progress.Advance();
  }
  result.Write("regions/" + name + ".geojson",
               RegionsGeoJson(outlines, slide.Frame(detected.mpp).qupath_origin, 0x1098ad));
}

}  // namespace

void SamplingSettings::Declare(Options& options) {
  options.Add("slides", slides, "Whole slides").Positional();
  options.Add("fields", fields, "Fields from each slide").Within(1, 1000);
  options.Add("field_um", side, "A field's side").Within(32, 2000);
  options.Add("mpp", mpp, "The resolution in um/px, if the slides state none or a wrong one");
  DeclareScene(options, scene);
  options.Add("seed", seed, "Another seed picks other fields");
}

Outcome SampleFields(const SamplingSettings& settings, const Output& output) {
  if (settings.slides.empty())
    throw UsageError("sample needs a slide; try: cdscore sample slide.ndpi");
  const Json config = RecordOf(settings);
  Json inputs = config;
  const std::vector<size_t> namesakes = FirstNamesakes(settings.slides);
  for (size_t i = 0; i < settings.slides.size(); ++i) {
    if (namesakes[i] != i)
      throw Error(settings.slides[i], Format("has the same name as {}; rename it",
                                             settings.slides[namesakes[i]].string()));
    inputs["slides"][i] = SlideFingerprintOf(settings.slides[i]);
  }
  ResultFolder result(output.At(output.Folder()), "sample.json", inputs);
  Table manifest{{"image", "cells", "mpp", "split", "group", "x", "y", "width", "height"}};
  for (size_t i = 0; i < settings.slides.size(); ++i) SampleSlide(settings, i, result, manifest);
  result.Write(kManifestFile, ToCsv(manifest));
  result.Commit(WithProvenance(Json::object(), config));
  return {
      Format("{} fields, listed in {}\nMark their cells on the images, or on the slides within "
             "the outlines in regions/.\n",
             manifest.rows.size(), (output.Folder() / kManifestFile).string())};
}

}  // namespace cdscore
