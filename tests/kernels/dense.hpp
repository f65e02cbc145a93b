// Operands for the BLAS tests, and their reference arithmetic. Elements are small integers, so that every precision
// and every order of addition must give exactly the same result.
#pragma once
#include <heddle/blas.hpp>

#include <complex>
#include <limits>

#include "support.hpp"

namespace heddle::test {

using Exact = std::complex<double>;
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
inline constexpr bool is_complex = requires(T z) { z.imag(); };

template <class T>
T rounded(const Exact& z) {
  if constexpr (is_complex<T>)
    return T(z);
  else
    return static_cast<T>(z.real());
}

template <class T>
Exact exact(const T& value) {
  if constexpr (is_complex<T>)
    return {value.real(), value.imag()};
  else
    return static_cast<double>(value);
}

struct Table {
  Index rows;
  Index columns;
  std::vector<Exact> values = std::vector<Exact>(rows * columns);

  Exact& operator()(Index i, Index j = 0) { return values[i + j * rows]; }
  const Exact& operator()(Index i, Index j = 0) const { return values[i + j * rows]; }

  /// Each element replaced by `change(i, j, element)`.
  template <class Change>
  Table with(const Change& change) const {
    Table changed{rows, columns};
    for (Index j = 0; j < columns; ++j)
      for (Index i = 0; i < rows; ++i) changed(i, j) = change(i, j, (*this)(i, j));
    return changed;
  }
  Table poisoned() const {
    return with([](Index, Index, Exact) { return Exact(not_a_number, not_a_number); });
  }
  /// By a letter of BLAS's: N, T or C.
  Table adjusted(char letter) const {
    if (letter == 'N') return *this;
    return Table{columns, rows}.with(
        [&](Index i, Index j, Exact) { return letter == 'C' ? std::conj((*this)(j, i)) : (*this)(j, i); });
  }
};

inline Table operator*(const Table& a, const Table& b) {
  Table c{a.rows, b.columns};
  for (Index j = 0; j < b.columns; ++j)
    for (Index k = 0; k < a.columns; ++k)
      for (Index i = 0; i < a.rows; ++i) c(i, j) += a(i, k) * b(k, j);
  return c;
}
inline Table operator*(const Exact& factor, const Table& a) {
  return a.with([&](Index, Index, Exact z) { return factor * z; });
}
inline Table operator+(const Table& a, const Table& b) {
  return a.with([&](Index i, Index j, Exact z) { return z + b(i, j); });
}

inline bool is_in(blas::Triangle triangle, Index i, Index j) {
  return triangle == blas::Triangle::lower ? j <= i : i <= j;
}

inline Table only(blas::Triangle triangle, const Table& table) {
  return table.with([&](Index i, Index j, Exact z) { return is_in(triangle, i, j) ? z : not_a_number; });
}

/// Seeded choices for one element type.
template <class T>
class Cases : public Random {
 public:
  explicit Cases(std::uint64_t seed) : Random(seed * 131 + sizeof(T) + (is_complex<T> ? 64 : 0)) {}

  bool flip() { return between(0, 1) == 1; }
  Exact number() {
    return {static_cast<double>(between(-3, 3)), is_complex<T> ? static_cast<double>(between(-3, 3)) : 0};
  }
  /// Often one of the values that BLAS treats apart.
  Exact coefficient() { return between(0, 2) == 0 ? Exact(static_cast<double>(between(0, 1))) : number(); }
  /// Small sizes as often as large ones.
  Index size(Index most) { return between(0, 5) == 0 ? between(0, 2) : between(1, between(1, most)); }
  const char* transpose() { return &"NTC"[between(0, 2)]; }
  blas::Triangle triangle() { return flip() ? blas::Triangle::lower : blas::Triangle::upper; }
  Table table(Index rows, Index columns = 1) {
    return Table{rows, columns}.with([&](Index, Index, Exact) { return number(); });
  }
};

/// A table in the memory under test: in either order, and perhaps padded, strided or misaligned. NaN fills the gaps.
template <class T>
class Placed {
 public:
  Placed(Random& random, const Table& table) : rows_(table.rows), columns_(table.columns) {
    const bool is_plain = random.between(0, 2) == 0;
    const int fast = static_cast<int>(random.between(0, 1));
    offset_ = is_plain ? 0 : random.between(0, 3);
    strides_[fast] = !is_plain && random.between(0, 3) == 0 ? 2 : 1;
    strides_[1 - fast] =
        strides_[fast] * heddle::max<Index>(fast == 0 ? rows_ : columns_, 1) + (is_plain ? 0 : random.between(0, 3));
    const View<T*, HostSpace> host("placed", offset_ + heddle::max(rows_ * strides_[0], columns_ * strides_[1]) + 1);
    for (std::size_t k = 0; k < host.size(); ++k) host.data()[k] = rounded<T>({not_a_number, not_a_number});
    for (Index j = 0; j < columns_; ++j)
      for (Index i = 0; i < rows_; ++i)
        host.data()[offset_ + i * strides_[0] + j * strides_[1]] = rounded<T>(table(i, j));
    storage_ = create_mirror_view_and_copy(Memory(), host);
  }

  View<T**, LayoutStride, Space> matrix() const {
    return View<T**, LayoutStride, Space>(storage_.data() + offset_,
                                          LayoutStride(rows_, strides_[0], columns_, strides_[1]));
  }
  View<T*, LayoutStride, Space> vector() const {
    return View<T*, LayoutStride, Space>(storage_.data() + offset_, LayoutStride(rows_, strides_[0]));
  }
  View<T, Space> scalar() const { return View<T, Space>(storage_.data() + offset_); }

  Table table() const {
    const auto host = on_host(storage_);
    return Table{rows_, columns_}.with(
        [&](Index i, Index j, Exact) { return exact(host(offset_ + i * strides_[0] + j * strides_[1])); });
  }

  /// NaN is expected where the table has it, and in the gaps.
  testing::AssertionResult holds(const Table& table, double tolerance = 0) const {
    const auto host = on_host(storage_);
    std::vector<Exact> wanted(host.size(), not_a_number);
    for (Index j = 0; j < columns_; ++j)
      for (Index i = 0; i < rows_; ++i)
        wanted[offset_ + i * strides_[0] + j * strides_[1]] = exact(rounded<T>(table(i, j)));
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const Exact found = exact(host.data()[k]);
      if (std::isnan(wanted[k].real()) ? !std::isnan(found.real()) : !(std::abs(found - wanted[k]) <= tolerance))
        return testing::AssertionFailure()
               << found << " for " << wanted[k] << " at offset " << k - offset_ << " of " << rows_ << " x " << columns_
               << " with strides " << strides_[0] << ", " << strides_[1];
    }
    return testing::AssertionSuccess();
  }

 private:
  Index rows_;
  Index columns_;
  Index offset_;
  Index strides_[2]{};
  View<T*, Memory> storage_;
};

template <class T>
class Dense : public testing::Test {};
using BlasScalars = testing::Types<float, double, complex<float>, complex<double>>;
TYPED_TEST_SUITE(Dense, BlasScalars, );

/// How many seeded cases a property gets.
inline constexpr int rounds = is_fast ? 150 : 12;

}  // namespace heddle::test
