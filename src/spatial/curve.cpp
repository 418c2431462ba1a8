#include "cdscore/spatial/curve.h"

#include <algorithm>

#include "cdscore/core/quantile.h"

namespace cdscore {

Curve Curve::Smoothed(Microns reach) const {
  Curve smoothed;
  for (const Bin& bin : bins) {
    Bin& pooled = smoothed.bins.emplace_back(bin.distance);
    auto near = std::ranges::lower_bound(bins, Microns{bin.distance.value - reach.value}, {},
                                         &Bin::distance);
    for (; bin.area_mm2 > 0 && near != bins.end() &&
           near->distance.value <= bin.distance.value + reach.value;
         ++near) {
      pooled.area_mm2 += near->area_mm2;
      pooled.amount += near->amount;
    }
  }
  return smoothed;
}

Curve Curve::WithoutSparseBins() const {
  constexpr double kEnoughMm2 = 0.02;
  const auto usual_area = [](const std::vector<Bin>& some) {
    std::vector<double> areas;
    for (const Bin& bin : some) {
      if (bin.area_mm2 > 0) areas.push_back(bin.area_mm2);
    }
    return Quantile(areas, 0.5).value_or(0);
  };
  const std::vector<Bin> pooled = Smoothed({25}).bins;
  const double least_alone = usual_area(bins) / 5;
  const double least_pooled = std::min(kEnoughMm2, usual_area(pooled) / 2);
  Curve kept = *this;
  for (size_t i = 0; i < bins.size(); ++i) {
    if (bins[i].area_mm2 < least_alone || pooled[i].area_mm2 < least_pooled)
      kept.bins[i] = {bins[i].distance};
  }
  return kept;
}

std::optional<CurvePeak> FindPeak(const Curve& curve) {
  const std::vector<Curve::Bin> bins = curve.WithoutSparseBins().Smoothed({25}).bins;
  const auto height = [&](const Curve::Bin& bin) { return bin.Density().value_or(0); };
  const auto top = std::ranges::max_element(bins, {}, height);
  if (bins.size() < 2 || height(*top) == 0) return std::nullopt;
  const auto is_low = [&](const Curve::Bin& bin) { return height(bin) < height(*top) / 2; };
  const double width_mm = (bins[1].distance.value - bins[0].distance.value) / 1000;
  CurvePeak peak{top->distance, height(*top)};
  for (auto bin = std::find_if(std::reverse_iterator(top), bins.rend(), is_low).base();
       bin != bins.end() && !is_low(*bin); ++bin) {
    peak.area_under += height(*bin) * width_mm;
  }
  return peak;
}

}  // namespace cdscore
