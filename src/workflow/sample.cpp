#include "cdscore/annotation/write.h"
#include "cdscore/core/random.h"
#include "cdscore/core/text.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/codecs.h"
#include "cdscore/io/log.h"
#include "cdscore/io/table.h"
#include "cdscore/slide/slide_view.h"
#include "cdscore/tissue/tissue_detection.h"
#include "cdscore/workflow/commands.h"
#include "cdscore/workflow/many_slides.h"

#include <algorithm>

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

class SampleCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("slides", slides_, "Whole slides").Positional();
    options.Add("fields", fields_, "Fields from each slide").Within(1, 1000);
    options.Add("field_um", side_, "A field's side").Within(32, 2000);
    options.Add("mpp", mpp_, "The resolution in um/px, if the slides state none or a wrong one");
    options.Add("seed", seed_, "Another seed picks other fields");
  }

  Outcome Run(const Output& output) override {
    if (slides_.empty()) throw UsageError("sample needs a slide; try: cdscore sample slide.ndpi");
    const Json config = Options(*this).Record();
    Json inputs = config;
    const std::vector<size_t> namesakes = FirstNamesakes(slides_);
    for (size_t i = 0; i < slides_.size(); ++i) {
      if (namesakes[i] != i)
        throw Error(slides_[i],
                    Format("has the same name as {}; rename it", slides_[namesakes[i]].string()));
      inputs["slides"][i] = Fingerprint(slides_[i]);
    }
    ResultFolder result(output.At(output.Folder()), "sample.json", inputs);
    Table manifest{{"image", "cells", "mpp", "split", "group", "x", "y", "width", "height"}};
    for (size_t i = 0; i < slides_.size(); ++i) SampleSlide(i, result, manifest);
    result.Write("manifest.csv", ToCsv(manifest));
    result.Commit({{"versions", Versions()}, {"config", config}});
    return {
        Format("{} fields, listed in {}\nMark their cells on the images, or on the slides within "
               "the outlines in regions/.\n",
               manifest.rows.size(), (output.Folder() / "manifest.csv").string())};
  }

 private:
  void SampleSlide(size_t index, ResultFolder& result, Table& manifest) const {
    const Slide slide(slides_[index]);
    const TissueDetection survey = TissueDetection::Of(slide, mpp_);
    std::vector<cv::Rect> squares =
        TissueSquares(survey.tissue, slide.Info().bounds, cvRound(survey.mpp.ToPixels(side_)));
    if (squares.empty())
      throw Error(slide.Path(), "has no field of that size that is half tissue; lower --field-um");
    if (std::ssize(squares) < fields_)
      LogWarning(Format("{}: has room for only {} fields", slide.Path().string(), squares.size()));
    Random{seed_, static_cast<int64_t>(index)}.Shuffle(squares);
    squares.resize(std::min<size_t>(squares.size(), fields_));

    const std::string name = FolderNameOf(slide.Path());
    const SlideView view(slide, 1, 1.001);
    Regions outlines;
    Progress progress(name, std::ssize(squares));
    for (const cv::Rect square : squares) {
      const std::string number = std::to_string(outlines.size() + 1);
      const std::string field = Join(std::array{name, number}, "-field-");
      outlines.push_back({"Field " + number, Shape(1, {Corners(ToBox(square))})});
      WriteTiff(result.Stage("images/" + field + ".tif"), view.ReadInParallel(square), survey.mpp,
                TiffCompression::kLossless);
      manifest.rows.push_back({"images/" + field + ".tif", "cells/" + field + ".geojson",
                               survey.mpp.value, nullptr, name, square.x, square.y, square.width,
                               square.height});
      progress.Advance();
    }
    result.Write("regions/" + name + ".geojson",
                 RegionsGeoJson(outlines, slide.Frame(survey.mpp).qupath_origin, 0x1098ad));
  }

  std::vector<fs::path> slides_;
  int fields_ = 20;
  Microns side_{250};
  std::optional<Mpp> mpp_;
  int seed_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeSampleCommand() { return std::make_unique<SampleCommand>(); }

}  // namespace cdscore
