#include "cdscore/metrics/assignment.h"

#include <algorithm>

namespace cdscore {

Assignment::Assignment(int rows, int columns, Edges edges)
    : columns_(columns),
      unpaired_cost_((int64_t{std::min(rows, columns)} + 1) << 32),
      edges_(std::move(edges)),
      state_(static_cast<size_t>(columns) + rows),
      column_of_(rows, kUnpaired),
      row_price_(rows) {}

void Assignment::Reach(int row, int64_t distance_to_row) {
  const auto relax = [&](int index, int64_t cost) {
    Column& column = state_[index];
    const int64_t distance = distance_to_row + cost - row_price_[row] - column.price;
    if (distance >= column.distance || distance >= nearest_free_) return;
    if (column.distance == INT64_MAX) touched_.push_back(index);
    column.distance = distance;
    column.reached_from = row;
    const bool taken = column.row != kUnpaired;
    if (!taken) nearest_free_ = distance;
    // On a tie a free column goes first, which ends the search.
    heap_.emplace_back(-(2 * distance + (taken ? 1 : 0)), index);
    std::ranges::push_heap(heap_);
  };
  for (const Edge edge : edges_(row)) relax(edge.column, edge.cost);
  relax(columns_ + row, unpaired_cost_);
}

void Assignment::AddRow(int row) {
  nearest_free_ = INT64_MAX;
  Reach(row, 0);
  int end = kUnpaired;
  while (end == kUnpaired) {
    std::ranges::pop_heap(heap_);
    const auto [key, index] = heap_.back();
    heap_.pop_back();
    const Column& column = state_[index];
    if (-key / 2 != column.distance) continue;
    if (column.row == kUnpaired) {
      end = index;
    } else {
      Reach(column.row, column.distance);
    }
  }

  const int64_t length = state_[end].distance;
  row_price_[row] = length;
  for (const int index : touched_) {
    Column& column = state_[index];
    if (column.distance < length) {
      column.price -= length - column.distance;
      row_price_[column.row] += length - column.distance;
    }
    column.distance = INT64_MAX;
  }
  for (int index = end; index != kUnpaired;) {
    Column& column = state_[index];
    column.row = column.reached_from;
    std::swap(index, column_of_[column.row]);
  }
  touched_.clear();
  heap_.clear();
}

}  // namespace cdscore
