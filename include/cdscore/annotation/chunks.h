#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "cdscore/core/interrupt.h"

namespace cdscore {

// Calls encode(first, last) for runs of `count` items on all threads, and write() on the results in
// order. Only a few results exist at a time, and the runs do not depend on the threads.
template <typename Encode, typename Write>
void WriteInChunks(size_t count, Encode encode, Write write) {
  constexpr size_t kChunk = 4096;
  using Encoded = decltype(encode(size_t{0}, size_t{0}));
  size_t next = 0;
  const auto take = [&](tbb::flow_control& flow) {
    ThrowIfInterrupted();
    if (next >= count) flow.stop();
    return std::exchange(next, next + kChunk);
  };
  tbb::parallel_pipeline(
      size_t{2} * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, take) &
          tbb::make_filter<size_t, Encoded>(
              tbb::filter_mode::parallel,
              [&](size_t first) { return encode(first, std::min(first + kChunk, count)); }) &
          tbb::make_filter<Encoded, void>(tbb::filter_mode::serial_in_order, write));
}

}  // namespace cdscore
