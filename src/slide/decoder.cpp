#include "cdscore/slide/decoder.h"

#include "cdscore/core/text.h"

namespace cdscore {

Error DamagedAt(const fs::path& path, cv::Point2d place, const std::string& cause) {
  return {path, Format("is damaged near x={}, y={} ({}); copy or scan it again",
                       FormatNumber(place.x, 0), FormatNumber(place.y, 0), cause)};
}

}  // namespace cdscore
