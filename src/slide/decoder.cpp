#include "cdscore/slide/decoder.h"

#include "cdscore/core/text.h"

namespace cdscore {

Error DamagedAt(const fs::path& path, cv::Point2d place, const std::string& cause) {
  return {path, "is damaged near x=" + FormatNumber(place.x, 0) +
                    ", y=" + FormatNumber(place.y, 0) + " (" + cause + "); copy or scan it again"};
}

}  // namespace cdscore
