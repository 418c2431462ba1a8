#include "cdscore/slide/many_slides.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <map>
#include <opencv2/core.hpp>

#include "cdscore/core/interrupt.h"
#include "cdscore/core/text.h"
#include "cdscore/io/file_types.h"
#include "cdscore/io/files.h"
#include "cdscore/io/log.h"

namespace cdscore {

std::vector<size_t> FirstNamesakes(const std::vector<fs::path>& slides) {
  std::map<std::string, size_t> first;
  std::vector<size_t> namesakes;
  namesakes.reserve(slides.size());
  for (const fs::path& slide : slides)
    namesakes.push_back(first.emplace(Lower(FolderNameOf(slide)), namesakes.size()).first->second);
  return namesakes;
}

std::string FailureOf(const fs::path& slide, const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const Interrupted&) {
    throw;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    const std::string message = MessageOf(error);
    return message.find(slide.string()) == std::string::npos ? slide.string() + ": " + message
                                                             : message;
  }
}

void ForEachSlide(const std::vector<fs::path>& slides,
                  const std::function<void(size_t i, bool alone)>& work) {
  constexpr uintmax_t kLargestSmallBytes = 24 << 20;
  std::vector<size_t> small;
  std::vector<size_t> large;
  for (size_t i = 0; i < slides.size(); ++i) {
    std::error_code missing;
    const bool is_small = slides.size() > 1 && !IsNamedLikeSlideIndex(slides[i]) &&
                          fs::file_size(slides[i], missing) < kLargestSmallBytes;
    if (is_small) {
      small.push_back(i);
    } else {
      large.push_back(i);
    }
  }
  if (!small.empty()) {
    Progress progress("small images", std::ssize(small));
    std::atomic<size_t> next = 0;
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int /*worker*/) {
      for (size_t i = next++; i < small.size() && !tbb::is_current_task_group_canceling();
           i = next++) {
        // Isolated, or a thread that waits within one slide would start on another.
        tbb::this_task_arena::isolate([&] { work(small[i], false); });
        progress.Advance();
      }
    });
  }
  for (const size_t i : large) {
    ThrowIfInterrupted();
    work(i, true);
  }
}

std::string MessageOf(const std::exception& error) {
  const auto* opencv = dynamic_cast<const cv::Exception*>(&error);
  const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
                            (opencv != nullptr && opencv->code == cv::Error::StsNoMem);
  return lacks_memory ? kOutOfMemory : error.what();
}

}  // namespace cdscore
