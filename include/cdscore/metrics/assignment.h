#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace cdscore {

// The Hungarian method on a sparse graph, by shortest augmenting paths. After each AddRow() the
// rows added so far have as many partners as can be, and among such pairings the cheapest.
class Assignment {
 public:
  static constexpr int kUnpaired = -1;

  struct Edge {
    int column = 0;
    uint32_t cost = 0;
  };
  // The edges of a row; they need only last until the next call.
  using Edges = std::function<std::span<const Edge>(int row)>;

  Assignment(int rows, int columns, Edges edges);

  void AddRow(int row);
  int ColumnOf(int row) const { return column_of_[row] < columns_ ? column_of_[row] : kUnpaired; }

 private:
  // Beyond the real columns each row has a private one, at a cost that no real path reaches:
  // taking it means staying unpaired.
  struct Column {
    int64_t price = 0;
    int64_t distance = INT64_MAX;
    int row = kUnpaired;
    int reached_from = kUnpaired;
  };

  void Reach(int row, int64_t distance_to_row);

  int columns_;
  int64_t unpaired_cost_;
  Edges edges_;
  std::vector<Column> state_;
  std::vector<int> column_of_;
  std::vector<int64_t> row_price_;
  // Of the search under way.
  std::vector<std::pair<int64_t, int>> heap_;
  std::vector<int> touched_;
  int64_t nearest_free_ = 0;
};

}  // namespace cdscore
