#include <memory>

#include "cdscore/analysis/methods.h"
#include "cdscore/analysis/slide_call.h"
#include "cdscore/annotation/write.h"
#include "cdscore/commands/commands.h"
#include "cdscore/core/format.h"
#include "cdscore/core/version.h"
#include "cdscore/dataset/simulator.h"
#include "cdscore/image/tiff_writer.h"
#include "cdscore/io/log.h"

namespace cdscore {
namespace {

constexpr const char* kName = "simulated-slide";

class DemoCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("seed", simulation_.seed, "Another seed draws another slide");
  }

  Outcome Run(const Output& output) override {
    const fs::path stem = output.Folder() / kName;
    Draw(output);
    const SlideJob job{
        .slide = stem.string() + ".tif",
        .regions = stem.string() + ".geojson",
        .settings = {.marker = "CD3"},
        .destination = output.AtSlide(stem),
        .notes = {"This slide is simulated. It shows how cdscore works, not how accurate it is."}};
    const FinishedSlide finished = RunSlideJob(*MakeMethod(job.settings), job);
    const std::string table = DescribeOutcomes({{finished}}, output.Folder()).text;
    return {Format("{}Infiltration curve: {}\n", table, (stem / "curve.svg").string())};
  }

 private:
  void Draw(const Output& output) {
    const Json config = Options(*this).Record();
    ResultFolder drawing(output.At(output.Folder()), "demo.json", {config, Version()});
    LogInfo("drawing a simulated CD3 slide");
    const SimulatedSlide slide = Simulate(simulation_);
    WriteTiff(drawing.Stage(std::string(kName) + ".tif"), slide.rgb, slide.mpp,
              TiffCompression::kJpeg);
    drawing.Write(std::string(kName) + ".geojson",
                  RegionsGeoJson({{"Tumor", slide.tumor}}, {}, ColourOf(CellClass::kTumor)));
    WriteCellsCsv(drawing.Stage("simulated-cells.csv"), {slide.cells});
    drawing.Commit({{"simulated", true},
                    {"tissue_area_mm2", slide.mpp.ToMm2(Area(slide.tissue))},
                    {"config", config}});
  }

  Simulation simulation_;
};

}  // namespace

std::unique_ptr<Command> MakeDemoCommand() { return std::make_unique<DemoCommand>(); }

}  // namespace cdscore
