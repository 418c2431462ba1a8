#include "cdscore/annotation/read.h"
#include "cdscore/annotation/write.h"
#include "cdscore/core/text.h"
#include "cdscore/io/files.h"
#include "cdscore/spatial/detection.h"
#include "cdscore/spatial/neighbourhoods.h"
#include "cdscore/workflow/commands.h"

namespace cdscore {
namespace {

class ExportCommand : public Command {
 public:
  void Declare(Options& options) override {
    options.Add("result", result_, "The folder that detect made for one slide").Positional();
    options.Add("to", format_, "What to write")
        .OneOf({"qupath", "asap", "parquet", "tumor-outline"});
    options.Add("class", classes_, "Only cells of this class").OneOf(ClassNames());
    DeclareQuPathCrop(options, qupath_crop_);
  }

  Outcome Run(const Output& output) override {
    if (result_.empty() || !format_) throw UsageError("export needs a result folder and --to");
    const bool outline = format_ == "tumor-outline";
    if (outline && !classes_.empty())
      throw UsageError("--class does not go with --to tumor-outline");
    Detection detection = Detection::Load(result_);
    Cells& cells = detection.cells;
    std::erase_if(cells, [&](const Cell& cell) {
      return !classes_.empty() && std::ranges::count(classes_, Name(cell.type)) == 0;
    });
    const std::map<std::string, std::string> extensions = {{"qupath", ".geojson.gz"},
                                                           {"asap", ".xml"},
                                                           {"parquet", ".parquet"},
                                                           {"tumor-outline", ".geojson"}};
    const std::string content = outline            ? "tumor-outline"
                                : classes_.empty() ? "cells"
                                                   : Join(classes_, "-");
    const std::string name = result_.filename().string() + "-" + content + extensions.at(*format_);

    // The record is hidden: many exports share a folder, and each is a single file.
    ResultFolder result(output.At(output.Folder()), "." + name + ".record",
                        {At(detection.summary, "/inputs_digest"), qupath_crop_});
    const fs::path path = result.Stage(name);
    const Point origin = qupath_crop_ ? detection.frame.qupath_origin : Point();
    if (outline) {
      const Shape tumor = ProposeTumorOutline(Merged(detection.pieces), cells, detection.mpp);
      if (tumor.empty())
        throw Error(result_,
                    "has no stretch of dense tumor cells to outline; draw the tumor in QuPath");
      WriteFile(path, RegionsGeoJson({{"Tumor", tumor}}, origin, ColourOf(CellClass::kTumor)));
    } else if (format_ == "qupath") {
      WriteCellsGeoJson(path, cells, origin);
    } else if (format_ == "asap") {
      WriteCellsAsap(path, cells);
    } else {
      WriteCellsParquet(path, cells);
    }
    result.Commit({{"config", Options(*this).Record()}});
    return {(output.Folder() / name).string() + "\n" +
            (outline ? "A proposal: normal epithelium counts as tumor. Correct it in QuPath, then "
                       "give it to score --regions.\n"
                     : "")};
  }

 private:
  fs::path result_;
  std::optional<std::string> format_;
  std::vector<std::string> classes_;
  bool qupath_crop_ = true;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace cdscore
