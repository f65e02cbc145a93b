#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <climits>
#include <cmath>

#include "../files/file_bytes.hpp"
#include "archives.hpp"
#include "market_words.hpp"

namespace heddle::matrix_market {
namespace {

using heddle::detail::fail;

template <class Real>
std::complex<Real> value_at(const BasicContents<Real>& contents, std::size_t k) {
  return {contents.real[k], contents.field == Field::complex ? contents.imaginary[k] : 0};
}

template <class Real>
bool is_listed(const BasicContents<Real>& contents, std::size_t k) {
  return contents.row_indices[k] >= detail::first_listed_row(contents.symmetry, contents.column_indices[k]);
}

/// Contents may be made by hand.
template <class Real>
void require_sound_entries(const BasicContents<Real>& contents) {
  if (std::min(contents.rows, contents.columns) < 0 || std::max(contents.rows, contents.columns) > INT_MAX)
    fail("a Matrix Market file cannot have %" PRId64 " rows and %" PRId64 " columns.", contents.rows, contents.columns);
  const std::size_t size = contents.size();
  if (contents.row_indices.size() != size || contents.column_indices.size() != size ||
      contents.imaginary.size() != (contents.field == Field::complex ? size : 0))
    fail(
        "each of the %zu values to be written needs a row and a column, and an imaginary part just if the field is "
        "complex.",
        size);
  for (std::size_t k = 0; k < size; ++k) {
    const int row = contents.row_indices[k];
    const int column = contents.column_indices[k];
    if (row < 0 || row >= contents.rows || column < 0 || column >= contents.columns)
      fail("the entry in row %d, column %d, counted from 0, is outside a matrix of %" PRId64 " x %" PRId64 ".", row,
           column, contents.rows, contents.columns);
    const Real value = contents.real[k];
    if (contents.field == Field::integer && !(value == std::trunc(value) && std::abs(value) < 0x1p64))
      fail("the value %Lg in row %d, column %d, counted from 0, cannot be written as an integer.",
           static_cast<long double>(value), row, column);
  }
}

/// An array's file gives no positions.
template <class Real>
void require_array_order(const BasicContents<Real>& contents) {
  Index row = detail::first_listed_row(contents.symmetry, 0);
  Index column = 0;
  bool is_in_order = true;
  for (std::size_t k = 0; k < contents.size() && is_in_order; ++k) {
    if (!is_listed(contents, k)) continue;
    is_in_order = contents.row_indices[k] == row && contents.column_indices[k] == column;
    if (is_in_order && ++row == contents.rows) row = detail::first_listed_row(contents.symmetry, ++column);
  }
  if (!is_in_order || (row < contents.rows && column < contents.columns))
    fail("an array's entries must be all of them, column by column. Row %" PRId64 ", column %" PRId64
         ", counted from 0, is not in its place.",
         row, column);
}

template <class Real>
bool agree(const std::complex<Real>& a, const std::complex<Real>& b) {
  const auto same = [](Real x, Real y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return same(a.real(), b.real()) && same(a.imag(), b.imag());
}

/// Leaving out the upper triangle must lose nothing.
template <class Real>
void require_symmetry(const BasicContents<Real>& contents) {
  const std::string_view word = detail::symmetry_words[static_cast<int>(contents.symmetry)];
  if (contents.rows != contents.columns) fail("a matrix that is not square cannot be written as %s.", word.data());
  struct Entry {
    std::pair<int, int> place;  // In the lower triangle.
    std::complex<Real> sums[2];
  };
  std::vector<Entry> entries(contents.size());
  for (std::size_t k = 0; k < contents.size(); ++k) {
    const int row = contents.row_indices[k];
    const int column = contents.column_indices[k];
    entries[k].place = {std::max(row, column), std::min(row, column)};
    if (row >= column) entries[k].sums[0] = value_at(contents, k);
    if (row <= column) entries[k].sums[1] = value_at(contents, k);
  }
  std::ranges::sort(entries, {}, &Entry::place);
  for (std::size_t k = 0; k < entries.size(); ++k) {
    if (k + 1 < entries.size() && entries[k + 1].place == entries[k].place) {
      for (int side = 0; side < 2; ++side) entries[k + 1].sums[side] += entries[k].sums[side];
      continue;
    }
    const auto& [lower, upper] = entries[k].sums;
    const bool is_diagonal = entries[k].place.first == entries[k].place.second;
    if (is_diagonal ? detail::diagonal_excess(contents.symmetry, lower) != Real(0)
                    : !agree(detail::mirror_of(contents.symmetry, lower), upper)) {
      fail(
          "the matrix cannot be written as %s, as row %d, column %d, counted from 0, and its mirror image do not "
          "agree.",
          word.data(), entries[k].place.first, entries[k].place.second);
    }
  }
}

/// In the fewest digits that read back the same.
template <class Number>
void append_number(std::string& text, Number number) {
  std::array<char, 64> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr).push_back(' ');
}

template <class Real>
void append_integer(std::string& text, Real value) {
  if (value < 0) text.push_back('-');
  append_number(text, static_cast<std::uint64_t>(std::abs(value)));
}

void append_comment(std::string& text, std::string_view comment) {
  while (!comment.empty()) {
    const std::size_t end = std::min(comment.find_first_of("\r\n"), comment.size());
    text.append("% ").append(comment.substr(0, end)).push_back('\n');
    comment.remove_prefix(std::min(end + (comment.substr(end).starts_with("\r\n") ? 2 : 1), comment.size()));
  }
}

}  // namespace

template <class Real>
std::string format(const BasicContents<Real>& contents, std::string_view comment) {
  const bool is_array = contents.format == Format::array;
  if (is_array && contents.field == Field::pattern) fail("a dense matrix cannot be written as a pattern.");
  require_sound_entries(contents);
  if (contents.symmetry != Symmetry::general) require_symmetry(contents);
  if (is_array) require_array_order(contents);
  // The format keeps "hermitian" for complex numbers.
  const Symmetry symmetry = contents.symmetry == Symmetry::hermitian && contents.field != Field::complex
                                ? Symmetry::symmetric
                                : contents.symmetry;

  std::string text = "%%MatrixMarket matrix";
  for (const std::string_view word :
       {detail::format_words[static_cast<int>(contents.format)], detail::field_words[static_cast<int>(contents.field)],
        detail::symmetry_words[static_cast<int>(symmetry)]})
    text.append(" ").append(word);
  text.push_back('\n');
  append_comment(text, comment);
  append_number(text, contents.rows);
  append_number(text, contents.columns);
  std::size_t count = 0;
  for (std::size_t k = 0; k < contents.size(); ++k) count += is_listed(contents, k) ? 1 : 0;
  if (!is_array) append_number(text, count);
  text.back() = '\n';
  for (std::size_t k = 0; k < contents.size(); ++k) {
    if (!is_listed(contents, k)) continue;
    if (!is_array) append_number(text, contents.row_indices[k] + 1);
    if (!is_array) append_number(text, contents.column_indices[k] + 1);
    if (contents.field == Field::integer) append_integer(text, contents.real[k]);
    if (contents.field == Field::real || contents.field == Field::complex) append_number(text, contents.real[k]);
    if (contents.field == Field::complex) append_number(text, contents.imaginary[k]);
    text.back() = '\n';
  }
  return text;
}

template <class Real>
void save(const std::string& path, const BasicContents<Real>& contents, std::string_view comment) {
  files::write_bytes(path, {detail::pack(matrix_market::format(contents, comment), path)});
}

#define HEDDLE_MARKET_WRITER(Real)                                           \
  template std::string format(const BasicContents<Real>&, std::string_view); \
  template void save(const std::string&, const BasicContents<Real>&, std::string_view);
HEDDLE_MARKET_WRITER(double)
HEDDLE_MARKET_WRITER(long double)

}  // namespace heddle::matrix_market
