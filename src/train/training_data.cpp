#include "cdscore/train/training_data.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <set>

#include "cdscore/annotation/read.h"
#include "cdscore/core/format.h"
#include "cdscore/core/marker.h"
#include "cdscore/core/text.h"
#include "cdscore/dataset/epithelium_labels.h"
#include "cdscore/dataset/mask_labels.h"
#include "cdscore/dataset/stained_nuclei.h"
#include "cdscore/detect/detector.h"
#include "cdscore/image/image_codecs.h"
#include "cdscore/io/codecs.h"

namespace cdscore {
namespace {

// Training images are held in memory; this is 4 x 4 mm.
constexpr int kLargestImagePixels = 8400 * 8400;

Label ToLabel(const Cell& cell) {
  const CellStates unclassified = cell.positive == 0 ? kUnstainedStates : kAnyState;
  return {cell.centre, cell.width, cell.height,
          IsClassified(cell.type) ? Label::Only(cell.type) : unclassified};
}

// Cuts out `field`, or the whole image if that is empty.
TrainingImage Cut(const Slide& slide, Mpp mpp, Mpp model_mpp, const Cells& cells,
                  const cv::Mat& mask, const Shape& field) {
  const SlideView view(slide, model_mpp.value / mpp.value, kScaleTolerance);
  const double scale = view.Downsample();
  cv::Rect area = view.Bounds();
  if (!field.empty()) area &= PixelsUnder(Bounds(field), scale);
  if (area.empty())
    throw Error(slide.Path(), "has an annotated field outside it; check the regions");
  if (1.0 * area.width * area.height > kLargestImagePixels) {
    throw Error(slide.Path(), "is over 16 mm2; outline its annotated fields, in a regions column");
  }
  TrainingImage image{.sample = {view.Read(area)}, .mpp = {mpp.value * scale}};
  const Box extent = ToBox(area, scale);
  if (!mask.empty())
    cv::resize(mask(PixelsUnder(extent) & cv::Rect({}, mask.size())), image.sample.mask,
               area.size(), 0, 0, cv::INTER_AREA);
  if (!field.empty()) image.sample.annotated = Mask::Of(field, Raster::Over(extent, scale)).pixels;
  for (Cell cell : cells) {
    if (!extent.Grown(scale).Contains(cell.centre)) continue;
    cell.centre = (cell.centre - extent.min) * (1 / scale);
    cell.width /= static_cast<float>(scale);
    cell.height /= static_cast<float>(scale);
    image.cells.push_back(cell);
    image.sample.labels.push_back(ToLabel(cell));
  }
  return image;
}

// Such cells would be learnt as background, which is rarely meant.
void RequireClassesOf(const Model& model, const Cells& cells, const fs::path& file) {
  const ClassSet& classes = model.Classes();
  for (const Cell& cell : cells) {
    if (!IsClassified(cell.type) || classes.Has(cell.type)) continue;
    throw Error(file, Format("has cells of class {}, which is not among {}; add it to --classes, "
                             "or map it in the data set's classes",
                             classes.Name(cell.type), Join(classes.Names())));
  }
}

// Around each classified cell, its class says what the tissue is.
EpitheliumTruth TruthOfCells(const Cells& cells, cv::Size image, Mpp mpp) {
  EpitheliumTruth truth{cv::Mat::zeros(image, CV_8U), cv::Mat::zeros(image, CV_8U)};
  for (const Cell& cell : cells) {
    // A lymphocyte may lie in either.
    if (cell.type != CellClass::kTumor && cell.type != CellClass::kOther) continue;
    const cv::Point centre(cvFloor(cell.centre.x), cvFloor(cell.centre.y));
    const int radius = cvRound(mpp.ToPixels({6}));
    cv::circle(truth.judged, centre, radius, 255, cv::FILLED);
    cv::circle(truth.epithelium, centre, radius, cell.type == CellClass::kTumor ? 255 : 0,
               cv::FILLED);
  }
  return truth;
}

// Nothing for an image that tells nothing of its tissue.
std::vector<TrainingImage> LoadTissue(const DatasetEntry& entry, const SourceSettings& settings,
                                      const Model& model) {
  constexpr double kLymphoidPerMm2 = 3000;
  const Slide slide(entry.image);
  const Mpp mpp = slide.Resolution(entry.mpp);
  const cv::Size size = slide.Info().size;
  RequireFitsInMemory(size.width, size.height);
  const bool is_lymphoid = entry.count.value_or(0) > kLymphoidPerMm2 * mpp.ToMm2(size.area());
  EpitheliumTruth truth;
  if (!entry.cells.empty()) {
    truth =
        TruthOfCells(ReadCells(entry.cells, slide.Frame(mpp), settings.labels.classes), size, mpp);
  } else if (!entry.mask.empty()) {
    truth = EpitheliumTruth::Read(entry.mask, size, slide.Frame(mpp));
  } else if (is_lymphoid || settings.self_label_as == "other") {
    truth = {cv::Mat::zeros(size, CV_8U), cv::Mat(size, CV_8U, 255)};
  } else {
    return {};
  }
  cv::Mat both;
  cv::merge(std::array{truth.epithelium, truth.judged}, both);
  TrainingImage image = Cut(slide, mpp, model.mpp, {}, both, {});
  Sample& sample = image.sample;
  std::array<cv::Mat, 2> planes;
  cv::split(sample.mask, planes.data());
  sample.mask = planes[0];
  sample.annotated = planes[1] > 200;
  sample.glass = ColourOfGaps({sample.rgb});
  return {image};
}

std::vector<TrainingImage> Load(const DatasetEntry& entry, const SourceSettings& settings,
                                const Model& model) {
  const Slide slide(entry.image);
  const Mpp mpp = slide.Resolution(entry.mpp);
  const SlideFrame frame = slide.Frame(mpp);
  Cells cells;
  if (!entry.cells.empty())
    cells = ReadCells(entry.cells, frame, settings.labels.classes, model.Classes());
  if (model.own_classes) RequireClassesOf(model, cells, entry.cells);
  cv::Mat mask;
  if (!entry.mask.empty() && model.Kind() == Architecture::kUnet) {
    mask = ReadTruthMask(entry.mask, settings.labels.mask_value);
    RequireMaskFits(entry.mask, mask, slide.Info().size);
  }
  const bool labelled = !entry.cells.empty() || !mask.empty();
  std::vector<Shape> fields = {{}};
  if (!entry.regions.empty()) {
    fields.clear();
    for (Polygon& field : ReadFields(entry.regions, frame)) fields.push_back({std::move(field)});
  }
  std::vector<TrainingImage> images;
  size_t cells_inside = 0;
  for (const Shape& field : fields) {
    TrainingImage& image = images.emplace_back(Cut(slide, mpp, model.mpp, cells, mask, field));
    cells_inside += image.cells.size();
    image.sample.glass = ColourOfGaps({image.sample.rgb});
    image.sample.immune_marker = settings.labels.GetMarker().immune;
    if (!image.sample.immune_marker && model.Design().head == CellHead::kStainAndLineage)
      LabelStainedNuclei(image.sample);
    image.self_labelled = !labelled;
    if (labelled) image.sample.complete = settings.labels.CompleteClasses(model.Classes());
    if (!labelled && fields.size() == 1) image.count = entry.count ? entry.count : settings.count;
  }
  if (2 * cells_inside < cells.size() && entry.regions.empty()) {
    throw Error(entry.cells,
                Format("has most of its cells outside {}; check that they belong together",
                       entry.image.filename().string()));
  }
  return images;
}

// A data set that says nothing of splits gives up every fifth group, if it has as many.
std::set<std::string> ValidationGroups(const Dataset& dataset, const SourceSettings& settings) {
  std::set<std::string> groups;
  for (const DatasetEntry& entry : dataset.entries) groups.insert(entry.group);
  std::set<std::string> held_out(settings.validation_groups.begin(),
                                 settings.validation_groups.end());
  for (const std::string& group : held_out) {
    if (!groups.contains(group))
      throw Error(settings.path,
                  Format("has no training group {}; correct validation_groups", Quoted(group)));
  }
  if (held_out.empty() &&
      std::ranges::all_of(dataset.entries, &std::string::empty, &DatasetEntry::split)) {
    for (int number = 1; const std::string& group : groups) {
      if (number++ % 5 == 0) held_out.insert(group);
    }
  }
  return held_out;
}

}  // namespace

std::vector<bool> SplitForTraining(Dataset& dataset, const SourceSettings& settings) {
  std::erase_if(dataset.entries, [](const DatasetEntry& entry) { return entry.split == "test"; });
  if (dataset.entries.empty())
    throw Error(settings.path, "has only a test split; add a train split");
  const std::set<std::string> held_out = ValidationGroups(dataset, settings);
  std::vector<bool> validates;
  // Restained images cannot vouch for real IHC, so all of them train.
  for (const DatasetEntry& entry : dataset.entries)
    validates.push_back(settings.validates && !settings.restain &&
                        (entry.split == "val" || held_out.contains(entry.group)));
  return validates;
}

TrainingSource LoadSource(const SourceSettings& settings, const Model& model) {
  Dataset dataset = ReadDataset(settings.path, settings.labels, settings.mpp);
  const std::vector<bool> validates = SplitForTraining(dataset, settings);
  std::vector<std::vector<TrainingImage>> loaded(dataset.entries.size());
  tbb::parallel_for(size_t{0}, loaded.size(), [&](size_t i) {
    loaded[i] =
        (model.Design().maps_epithelium ? LoadTissue : Load)(dataset.entries[i], settings, model);
  });
  TrainingSource source{settings, dataset.name};
  for (size_t i = 0; i < loaded.size(); ++i) {
    std::ranges::move(loaded[i], back_inserter(validates[i] ? source.validation : source.train));
  }
  return source;
}

std::string Digest(const std::vector<TrainingSource>& sources, const ClassSet& classes) {
  std::string digests;
  const auto add = [&](const TrainingImage& image) {
    std::string text = std::to_string(image.count.value_or(-1));
    for (const Cell& cell : image.cells) {
      for (const double value :
           {cell.centre.x, cell.centre.y, 1.0 * cell.width, 1.0 * cell.height}) {
        text += FormatNumber(value, 2) + ",";
      }
      text += classes.Name(cell.type);
    }
    for (const cv::Mat& pixels : {image.sample.rgb, image.sample.mask})
      digests += Sha256({reinterpret_cast<const char*>(pixels.data),
                         pixels.total() * CV_ELEM_SIZE(pixels.type())});
    digests += Sha256(text);
  };
  for (const TrainingSource& source : sources) {
    std::ranges::for_each(source.train, add);
    digests += "|";
    std::ranges::for_each(source.validation, add);
  }
  return Sha256(digests);
}

NamedFigures RoundedFigures(const NamedFigures& figures) {
  NamedFigures rounded;
  for (const NamedFigure& figure : figures) {
    if (figure.value) rounded.push_back({figure.name, std::round(*figure.value * 1e4) / 1e4});
  }
  return rounded;
}

}  // namespace cdscore
