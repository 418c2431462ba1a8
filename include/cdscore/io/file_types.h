#pragma once

#include <string>

#include "cdscore/core/error.h"

namespace cdscore {

// What a file is by its extension alone, for picking files out of a folder. Readers go by content.

bool IsNamedLikeSlide(const fs::path& path);
// The name of its format, if it is named like a slide that cdscore does not read. Otherwise "".
std::string UnreadSlideFormat(const fs::path& path);
// A slide whose file is only an index to its other files, and says nothing of its size.
bool IsNamedLikeSlideIndex(const fs::path& path);
// These three may be gzipped.
bool IsNamedLikeOutlines(const fs::path& path);
bool IsNamedLikeTable(const fs::path& path);
// Either of those two, or any JSON.
bool IsNamedLikeAnnotation(const fs::path& path);

// The name by which an annotation pairs with a slide: "a" for a.geojson.gz, and for a.ndpi.ndpa.
std::string AnnotationName(const fs::path& path);

}  // namespace cdscore
