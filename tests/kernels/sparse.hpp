// Sparse matrices for the tests, as lists of entries on the host.
#pragma once
#include <heddle/sparse.hpp>

#include <algorithm>
#include <map>

#include "dense.hpp"

namespace heddle::test {

template <class T>
Vector<T> to_view(const std::vector<T>& values, const char* label = "given") {
  const Vector<T> view(label, values.size());
  deep_copy(view, View<const T*, HostSpace>(values.data(), values.size()));
  return view;
}

using Sums = std::map<std::pair<Index, Index>, Exact>;

struct Triplets {
  Index rows;
  Index columns;
  std::vector<int> row_indices = {};
  std::vector<int> column_indices = {};
  std::vector<Exact> values = {};

  void add(Index row, Index column, Exact value) {
    row_indices.push_back(static_cast<int>(row));
    column_indices.push_back(static_cast<int>(column));
    values.push_back(value);
  }
  Sums sums() const {
    Sums all;
    for (std::size_t k = 0; k < values.size(); ++k) all[{row_indices[k], column_indices[k]}] += values[k];
    return all;
  }
  Triplets adjusted(char letter) const {
    if (letter == 'N') return *this;
    Triplets turned{columns, rows, column_indices, row_indices, values};
    if (letter == 'C') std::ranges::transform(values, turned.values.begin(), [](Exact z) { return std::conj(z); });
    return turned;
  }
  Table operator*(const Table& x) const {
    Table y{rows, x.columns};
    for (Index j = 0; j < x.columns; ++j)
      for (std::size_t k = 0; k < values.size(); ++k) y(row_indices[k], j) += values[k] * x(column_indices[k], j);
    return y;
  }

  template <class T, class Offset = int>
  sparse::CsrMatrix<T, Space, Offset> assembled() const {
    std::vector<T> typed(values.size());
    std::ranges::transform(values, typed.begin(), rounded<T>);
    return sparse::from_triplets<Offset>(rows, columns, to_view(row_indices, "rows"),
                                         to_view(column_indices, "columns"), to_view(typed));
  }

  /// With each row's entries as they were added: unsorted, and with any duplicates.
  template <class T, class Offset = int>
  sparse::CsrMatrix<T, Space, Offset> as_given() const {
    std::vector<Offset> offsets(rows + 1);
    for (const int row : row_indices) ++offsets[row + 1];
    for (Index row = 0; row < rows; ++row) offsets[row + 1] += offsets[row];
    std::vector<Offset> next = offsets;
    std::vector<int> indices(values.size());
    std::vector<T> typed(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      const Offset place = next[row_indices[k]]++;
      indices[place] = column_indices[k];
      typed[place] = rounded<T>(values[k]);
    }
    return {rows, columns, to_view(offsets), to_view(indices), to_view(typed)};
  }
};

using Z = complex<double>;

/// A quarter of the entries fall in two rows, and many rows stay empty.
template <class T>
Triplets lopsided(Cases<T>& cases, Index rows, Index columns, Index count) {
  Triplets all{rows, columns};
  for (Index k = 0; k < count && rows * columns != 0; ++k)
    all.add(k % 4 == 0 ? k / 4 % 2 * (rows - 1) : cases.between(0, cases.between(0, cases.between(0, rows - 1))),
            cases.between(0, columns - 1), cases.number());
  return all;
}

/// Fails unless the rows are sorted, with no duplicates.
template <class M>
Sums sums_of(const M& matrix) {
  matrix.validate();
  const auto offsets = elements(matrix.offsets());
  const auto indices = elements(matrix.indices());
  const auto values = elements(matrix.values());
  Sums all;
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (auto k = offsets[row]; k < offsets[row + 1]; ++k) {
      EXPECT_TRUE(k == offsets[row] || indices[k - 1] < indices[k]);
      all[{row, indices[k]}] = exact(values[k]);
    }
  }
  return all;
}

}  // namespace heddle::test
