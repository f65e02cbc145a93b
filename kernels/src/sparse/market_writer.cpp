#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>

#include "market_words.hpp"

namespace heddle::matrix_market {
namespace {

using heddle::detail::fail;

std::complex<double> value_at(const Contents& contents, std::size_t k) {
  return {contents.real[k], contents.field == Field::complex ? contents.imaginary[k] : 0};
}

/// Leaving out the upper triangle must lose nothing.
void require_symmetry(const Contents& contents) {
  const std::string_view word = detail::symmetry_words[static_cast<int>(contents.symmetry)];
  if (contents.rows != contents.columns) fail("a matrix that is not square cannot be written as %s.", word.data());
  struct Entry {
    std::pair<int, int> place;  // In the lower triangle.
    std::complex<double> sums[2];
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
    } else if (detail::mirror_of(contents.symmetry, entries[k].sums[0]) != entries[k].sums[1]) {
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
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr).push_back(' ');
}

void append_comment(std::string& text, std::string_view comment) {
  while (!comment.empty()) {
    const std::size_t end = std::min(comment.find_first_of("\r\n"), comment.size());
    text.append("% ").append(comment.substr(0, end)).push_back('\n');
    comment.remove_prefix(std::min(end + (comment.substr(end).starts_with("\r\n") ? 2 : 1), comment.size()));
  }
}

}  // namespace

std::string format(const Contents& contents, std::string_view comment) {
  const bool is_array = contents.format == Format::array;
  if (is_array && contents.field == Field::pattern) fail("a dense matrix cannot be written as a pattern.");
  if (contents.symmetry != Symmetry::general) require_symmetry(contents);
  const auto is_listed = [&](std::size_t k) {
    return contents.row_indices[k] >= detail::first_listed_row(contents.symmetry, contents.column_indices[k]);
  };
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
  for (std::size_t k = 0; k < contents.size(); ++k) count += is_listed(k) ? 1 : 0;
  if (!is_array) append_number(text, count);
  text.back() = '\n';
  for (std::size_t k = 0; k < contents.size(); ++k) {
    if (!is_listed(k)) continue;
    if (!is_array) append_number(text, contents.row_indices[k] + 1);
    if (!is_array) append_number(text, contents.column_indices[k] + 1);
    if (contents.field == Field::integer) append_number(text, static_cast<Index>(contents.real[k]));
    if (contents.field == Field::real || contents.field == Field::complex) append_number(text, contents.real[k]);
    if (contents.field == Field::complex) append_number(text, contents.imaginary[k]);
    text.back() = '\n';
  }
  return text;
}

void save(const std::string& path, const Contents& contents, std::string_view comment) {
  const std::string text = format(contents, comment);
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (!file) fail("%s cannot be written: %s.", path.c_str(), std::strerror(errno));
}

}  // namespace heddle::matrix_market
