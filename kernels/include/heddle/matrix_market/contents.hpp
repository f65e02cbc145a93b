// A Matrix Market file's contents on the host, with no element type yet.
#pragma once
#include <heddle/base/error.hpp>

#include <vector>

namespace heddle::matrix_market {

enum class Format { coordinate, array };
enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

/// Every entry is listed, also those that the symmetry implies. A pattern's values are ones.
/// `Real` is double, or long double, which also holds every 64-bit integer.
template <class Real>
struct BasicContents {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  /// Counted from 0.
  std::vector<int> row_indices = {};
  std::vector<int> column_indices = {};
  std::vector<Real> real = {};
  /// Empty unless the field is complex.
  std::vector<Real> imaginary = {};

  std::size_t size() const { return real.size(); }
};

using Contents = BasicContents<double>;

/// Throws an Error that gives `name`, the line and the cause.
template <class Real = double>
BasicContents<Real> parse(std::string_view text, const std::string& name);
/// The file may be compressed with gzip, and may be a tar archive.
template <class Real = double>
BasicContents<Real> load(const std::string& path);

/// Throws if the entries lack the symmetry, or an array's are not all there, column by column. Each line of the
/// comment becomes one of the file's.
template <class Real = double>
std::string format(const BasicContents<Real>& contents, std::string_view comment = {});
/// Any old file stays as it was unless this succeeds. A name that ends in .gz is compressed.
template <class Real = double>
void save(const std::string& path, const BasicContents<Real>& contents, std::string_view comment = {});

namespace detail {

/// Throws if this machine's memory could not hold so many bytes.
void require_memory(const std::string& where, Index rows, Index columns, double bytes);

/// Throws if the entries in one place, whose parts are `parts`, add up to a number outside [least, most].
template <class Real>
void require_sums_within(const std::string& path, const BasicContents<Real>& contents, const std::vector<Real>& parts,
                         Real least, Real most);

[[noreturn]] void fail_value(const std::string& path, const char* what, long double value, int row, int column);

}  // namespace detail
}  // namespace heddle::matrix_market
