#include "cdscore/nodes/compose.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "cdscore/dataset/stain_variation.h"
#include "cdscore/dataset/texture.h"
#include "cdscore/image/morphology.h"
#include "cdscore/nodes/node_image.h"
#include "cdscore/stain/optical_density.h"

namespace cdscore {
namespace {

class Composer {
 public:
  Composer(const std::vector<OutlinedOverview>& sources, Random random)
      : sources_(sources), random_(random) {
    const cv::Size size(kNodeWindow, cvRound(kNodeWindow * random_.Uniform(0.7, 1)));
    slide_ = {.mpp = {random_.LogUniform(14, 48)},
              .tissue = cv::Mat::zeros(size, CV_8U),
              .nodes = cv::Mat::zeros(size, CV_8U)};
    density_ = cv::Mat::zeros(size, CV_32FC3);
  }

  OutlinedOverview Compose() {
    const bool with_nodes = random_.Chance(0.5);
    for (int pieces = 1 + random_.Below(3); pieces > 0; --pieces)
      AddPiece(with_nodes && random_.Chance(0.5));
    for (int cuts = random_.Below(4); cuts > 0; --cuts) AddCut();
    for (int nodes = with_nodes ? 1 + random_.Below(3) : 0; nodes > 0; --nodes) AddNode();
    Roughen();
    VaryHe(density_, random_);
    slide_.glass = cv::Vec3b::all(232 + random_.Below(22));
    ToTransmission(cv::max(density_, 0)).convertTo(slide_.rgb, CV_8U, slide_.glass[0]);
    return slide_;
  }

 private:
  const OutlinedOverview& AnySource() { return sources_[random_.Below(sources_.size())]; }

  // `mask` has a pixel that is set.
  cv::Point AnyPixel(const cv::Mat& mask) {
    std::vector<cv::Point> pixels;
    cv::findNonZero(mask, pixels);
    return pixels[random_.Below(pixels.size())];
  }

  static cv::Mat OtherTissue(const OutlinedOverview& source) {
    return source.tissue & ~Dilated(source.nodes, 4);
  }

  void AddPiece(bool with_nodes) {
    const OutlinedOverview& source = AnySource();
    Paste(source, with_nodes ? source.tissue : OtherTissue(source), random_.LogUniform(0.7, 1.3),
          0.35);
  }

  // Shaped like a node, so that shape alone does not make one.
  void AddCut() {
    const OutlinedOverview& source = AnySource();
    const cv::Mat other = OtherTissue(source);
    if (!cv::hasNonZero(other)) return;
    cv::Mat cut = cv::Mat::zeros(other.size(), CV_8U);
    const double radius = random_.LogUniform(10, 160);
    const cv::Point centre = AnyPixel(other);
    cv::ellipse(cut, centre, cv::Size2d(radius, radius * random_.Uniform(0.5, 1)), 0, 0, 360, 255,
                cv::FILLED);
    Paste(source, cut & other, random_.LogUniform(0.45, 1.7), 0.4);
  }

  void AddNode() {
    const OutlinedOverview* source = &AnySource();
    while (!cv::hasNonZero(source->nodes)) source = &AnySource();
    cv::Mat node = source->nodes.clone();
    cv::floodFill(node, AnyPixel(node), 1);
    const double rim = random_.Uniform(1, 8);
    Paste(*source, Dilated(node == 1, rim) & (source->tissue | source->nodes),
          random_.LogUniform(0.45, 1.7), 0.4);
  }

  // Grain, cracks and pigment, in all tissue alike. With so few nodes to learn from, smoothness
  // would else pass for the mark of one.
  void Roughen() {
    const cv::Size size = density_.size();
    const double grain = random_.Uniform(0, 0.15);
    cv::Mat factor = 1 + grain * Texture(Grain::kWhite, size, random_);
    for (int cracks = random_.Chance(0.6) ? random_.Below(250) : 0; cracks > 0; --cracks) {
      const cv::Point from{random_.Below(size.width), random_.Below(size.height)};
      const cv::Point to = from + cv::Point{random_.Below(31) - 15, random_.Below(31) - 15};
      const double left = random_.Uniform(0, 0.6);
      cv::line(factor, from, to, left, 1 + random_.Below(5) / 4);
    }
    cv::cvtColor(factor, factor, cv::COLOR_GRAY2RGB);
    density_ = density_.mul(factor);
    if (random_.Chance(0.6)) return;
    const cv::Mat patches = Texture(Grain::kBroad, size, random_);
    const cv::Mat grains = patches + Texture(Grain::kWhite, size, random_);
    cv::add(density_, cv::Scalar::all(random_.Uniform(0.2, 0.7)), density_,
            (grains > 1.5) & slide_.tissue);
  }

  // Its middle lands within `play` of the slide's sides from the slide's middle.
  void Paste(const OutlinedOverview& source, const cv::Mat& part, double zoom, double play) {
    const cv::Rect from = cv::boundingRect(part);
    if (from.empty()) return;
    cv::Mat density = ToOpticalDensity(source.rgb(from), source.glass);
    // One slide is stained alike, and a node is told partly by being its bluest part.
    density *= random_.LogUniform(0.85, 1.2);
    const double angle = random_.Uniform(0, 2 * std::numbers::pi);
    const double stretch = random_.LogUniform(0.8, 1.25);
    const double mirror = random_.Chance(0.5) ? -1 : 1;
    const cv::Matx22d turn =
        cv::Matx22d(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)) *
        cv::Matx22d::diag({mirror * stretch, 1 / stretch}) *
        (zoom * source.mpp.value / slide_.mpp.value);
    const cv::Size size = density_.size();
    const cv::Vec2d place{size.width * (0.5 + random_.Uniform(-play, play)),
                          size.height * (0.5 + random_.Uniform(-play, play))};
    const cv::Vec2d shift = place - turn * cv::Vec2d(from.width / 2.0, from.height / 2.0);
    const auto warped = [&](const cv::Mat& image) {
      cv::Mat moved;
      cv::warpAffine(
          image, moved,
          cv::Matx23d(turn(0, 0), turn(0, 1), shift[0], turn(1, 0), turn(1, 1), shift[1]), size);
      return moved;
    };
    const cv::Mat covered = warped(part(from)) > 127;
    warped(density).copyTo(density_, covered);
    cv::Mat(warped(source.nodes(from)) > 127).copyTo(slide_.nodes, covered);
    slide_.tissue |= covered;
  }

  const std::vector<OutlinedOverview>& sources_;
  Random random_;
  OutlinedOverview slide_;
  cv::Mat density_;
};

}  // namespace

OutlinedOverview Compose(const std::vector<OutlinedOverview>& sources, Random random) {
  return Composer(sources, random).Compose();
}

}  // namespace cdscore
