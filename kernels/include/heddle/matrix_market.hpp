// Reads and writes sparse and dense matrices as Matrix Market files.
#pragma once
#include <heddle/matrix_market/contents.hpp>
#include <heddle/sparse/triplets.hpp>

namespace heddle::matrix_market {

/// How `write` lays out a file.
struct WriteOptions {
  /// Anything but `general` writes one triangle, after checking that it implies the other.
  Symmetry symmetry = Symmetry::general;
  /// Leaves out a sparse matrix's values.
  bool is_pattern = false;
  /// Text for the file's header. Each of its lines becomes a comment line.
  std::string comment = {};
};

namespace detail {

using heddle::detail::fail;
using operands::Complex, operands::part_of;

/// What holds every value of a T exactly.
template <class T>
using carrier_of = std::conditional_t<(std::numeric_limits<part_of<T>>::digits > std::numeric_limits<double>::digits),
                                      long double, double>;

/// A real number may be rounded, but not to zero or an infinity. An integer may not.
template <class Part, class Real>
bool can_hold(Real value, Field field) {
  using Limits = std::numeric_limits<Part>;
  if constexpr (Limits::is_integer) {
    return value == std::trunc(value) && value >= Limits::lowest() && value <= Limits::max();
  } else {
    const auto held = static_cast<Real>(static_cast<Part>(value));
    return held == value || std::isnan(value) || (field != Field::integer && held != 0 && std::isfinite(held));
  }
}

/// Refuses what a T cannot hold, where a cast would lose it in silence.
template <class T, class Real>
View<T*, HostSpace> values_as(const BasicContents<Real>& contents, const std::string& path) {
  using Part = part_of<T>;
  using Limits = std::numeric_limits<Part>;
  if (!Complex<T> && contents.field == Field::complex)
    fail("%s holds complex numbers, and real ones were asked for.", path.c_str());
  const auto narrow = [&](std::size_t k, Real value) {
    if (!detail::can_hold<Part>(value, contents.field))
      detail::fail_value(path, "value", value, contents.row_indices[k], contents.column_indices[k]);
    return static_cast<Part>(value);
  };
  const View<T*, HostSpace> values(heddle::view_alloc(WithoutInitializing, path), contents.size());
  for (std::size_t k = 0; k < contents.size(); ++k) {
    if constexpr (Complex<T>)
      values(k) = T(narrow(k, contents.real[k]), narrow(k, contents.imaginary.empty() ? 0 : contents.imaginary[k]));
    else
      values(k) = narrow(k, contents.real[k]);
  }
  for (const std::vector<Real>* parts : {&contents.real, &contents.imaginary})
    detail::require_sums_within<Real>(path, contents, *parts, Limits::lowest(), Limits::max());
  return values;
}

template <class T>
BasicContents<carrier_of<T>> start_contents(Format format, Index rows, Index columns, const WriteOptions& options) {
  if (!std::in_range<int>(heddle::max(rows, columns)))
    fail("a Matrix Market file can have at most 2147483647 rows and columns.");
  const Field field = options.is_pattern      ? Field::pattern
                      : Complex<T>            ? Field::complex
                      : std::is_integral_v<T> ? Field::integer
                                              : Field::real;
  return {format, field, options.symmetry, rows, columns};
}

template <class T, class Real>
void append(BasicContents<Real>& contents, Index row, Index column, const T& value) {
  contents.row_indices.push_back(static_cast<int>(row));
  contents.column_indices.push_back(static_cast<int>(column));
  contents.real.push_back(contents.field == Field::pattern ? 1 : static_cast<Real>(operands::real_part(value)));
  if constexpr (Complex<T>)
    if (contents.field == Field::complex) contents.imaginary.push_back(value.imag());
}

}  // namespace detail

/// Reads a file of any format, field and symmetry as a sparse matrix with sorted rows. Duplicates are summed, and an
/// array's zeros are kept as entries. The file may be compressed or archived, as for `load`. It waits. It throws an
/// `Error` if the file is faulty or `T` cannot hold a value. A real number may be rounded, but not to zero or an
/// infinity.
///
/// ```cpp
/// const auto a = heddle::matrix_market::read_sparse<double>(path);
/// ```
template <class T = double, class Space = DefaultExecutionSpace, class Offset = int>
sparse::CsrMatrix<T, Space, Offset> read_sparse(const std::string& path) {
  const auto contents = matrix_market::load<detail::carrier_of<T>>(path);
  const auto near = [](const auto& host) {
    return heddle::create_mirror_view_and_copy(typename Space::memory_space(), host);
  };
  const auto indices = [&](const std::vector<int>& given) {
    return near(View<const int*, HostSpace>(given.data(), given.size()));
  };
  const Space queue;
  auto matrix =
      sparse::from_triplets<Offset>(queue, contents.rows, contents.columns, indices(contents.row_indices),
                                    indices(contents.column_indices), near(detail::values_as<T>(contents, path)));
  queue.fence();
  return matrix;
}

/// Reads a file of any format, field and symmetry as a view of rank 2. Duplicates are summed. It waits, and throws as
/// `read_sparse` does, or if the machine's memory could not hold the matrix.
template <class T = double, class Space = DefaultExecutionSpace>
View<T**, Space> read_dense(const std::string& path) {
  const auto contents = matrix_market::load<detail::carrier_of<T>>(path);
  detail::require_memory(path, contents.rows, contents.columns,
                         static_cast<double>(contents.rows * contents.columns) * sizeof(T));
  const View<T*, HostSpace> values = detail::values_as<T>(contents, path);
  const View<T**, Space> matrix(path, contents.rows, contents.columns);
  const auto host = heddle::create_mirror_view(matrix);
  for (std::size_t k = 0; k < contents.size(); ++k) {
    T& element = host(contents.row_indices[k], contents.column_indices[k]);
    // Adding -0.0 to zero would lose its sign.
    element = element == T() ? values(k) : static_cast<T>(element + values(k));
  }
  heddle::deep_copy(matrix, host);
  return matrix;
}

/// Writes a sparse matrix in the coordinate format, so that every value reads back the same. It first waits for all
/// queues, and writes the file as `save` does. It throws if the matrix lacks `options.symmetry`.
template <sparse::AnyCsrMatrix M>
void write(const std::string& path, const M& matrix, const WriteOptions& options = {}) {
  auto contents = detail::start_contents<std::remove_const_t<typename M::value_type>>(Format::coordinate, matrix.rows(),
                                                                                      matrix.columns(), options);
  heddle::fence();
  const auto offsets = heddle::create_mirror_view_and_copy(HostSpace(), matrix.offsets());
  const auto indices = heddle::create_mirror_view_and_copy(HostSpace(), matrix.indices());
  const auto values = heddle::create_mirror_view_and_copy(HostSpace(), matrix.values());
  for (Index row = 0; row < matrix.rows(); ++row)
    for (auto k = offsets(row); k < offsets(row + 1); ++k)
      detail::append(contents, row, static_cast<Index>(indices(k)), values(k));
  matrix_market::save(path, contents, options.comment);
}

/// Writes a dense matrix, or a vector as one column, in the array format. Every value reads back the same. It first
/// waits for all queues, and writes the file as `save` does. It throws if the matrix lacks `options.symmetry`.
template <operands::Vectors V>
void write(const std::string& path, const V& view, const WriteOptions& options = {}) {
  auto contents =
      detail::start_contents<typename V::non_const_value_type>(Format::array, view.extent(0), view.extent(1), options);
  heddle::fence();
  const auto host = heddle::create_mirror_view_and_copy(HostSpace(), view);
  for (Index column = 0; column < contents.columns && contents.rows != 0; ++column)
    for (Index row = 0; row < contents.rows; ++row)
      detail::append<typename V::non_const_value_type>(contents, row, column, host.access(row, column));
  matrix_market::save(path, contents, options.comment);
}

}  // namespace heddle::matrix_market
