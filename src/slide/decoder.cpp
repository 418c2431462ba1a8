#include "cdscore/slide/decoder.h"

#include <algorithm>
#include <array>

#include "cdscore/core/format.h"
#include "cdscore/core/text.h"

namespace cdscore {
namespace {

// Libraries tell of these only in their messages.
std::optional<Error> LackOfResources(const fs::path& path, const std::string& cause) {
  const auto says = [text = Lower(cause)](const char* words) {
    return text.find(words) != std::string::npos;
  };
  if (says("too many open files"))
    return Error(path,
                 "cannot be read, because too many files are open; raise ulimit -n, or give fewer "
                 "--threads");
  if (std::ranges::any_of(std::array{"out of memory", "insufficient memory", "not enough memory",
                                     "allocate memory", "couldn't allocate", "no space for"},
                          says))
    return Error(path, kOutOfMemory);
  return std::nullopt;
}

}  // namespace

Error DamagedAt(const fs::path& path, cv::Point2d place, const std::string& cause) {
  return LackOfResources(path, cause)
      .value_or(Error(path, Format("is damaged near x={}, y={} ({}); copy or scan it again",
                                   FormatNumber(place.x, 0), FormatNumber(place.y, 0), cause)));
}

Error CutShort(const fs::path& path, const std::string& cause) {
  return LackOfResources(path, cause)
      .value_or(Error(path, Format("is cut short or damaged ({}); copy it again", cause)));
}

Error Unsupported(const fs::path& path, const std::string& what, const std::string& conversion) {
  return {path, Format("{}, which cdscore cannot read; {}", what, conversion)};
}

}  // namespace cdscore
