// A Matrix Market file's contents on the host, with no element type yet.
#pragma once
#include <heddle/base/error.hpp>

#include <vector>

namespace heddle::matrix_market {

/// Whether a file lists entries with their coordinates, or every element column by column.
enum class Format { coordinate, array };
/// The kind of value in a file. A `pattern` file has positions and no values.
enum class Field { real, integer, complex, pattern };
/// A file's symmetry. With any but `general`, the file lists one triangle.
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

/// A file's contents as plain vectors on the host. Every entry is listed, also those that the symmetry implies. `Real`
/// is `double`, or `long double`, which also holds every 64-bit integer.
template <class Real>
struct BasicContents {
  /// What the file's header declares.
  ///@{
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  ///@}
  /// The matrix's shape.
  ///@{
  Index rows = 0;
  Index columns = 0;
  ///@}
  /// Each entry's position, counted from 0.
  ///@{
  std::vector<int> row_indices = {};
  std::vector<int> column_indices = {};
  ///@}
  /// Each entry's real part. A pattern's values are ones.
  std::vector<Real> real = {};
  /// Each entry's imaginary part. It is empty unless the field is complex.
  std::vector<Real> imaginary = {};

  /// The number of entries.
  std::size_t size() const { return real.size(); }
};

/// A file's contents, with values of `double`.
using Contents = BasicContents<double>;

/// Parses the `text` of a file. A fault throws an `Error` that gives `name`, the line and the cause.
template <class Real = double>
BasicContents<Real> parse(std::string_view text, const std::string& name);
/// Reads and parses the file at `path`. It may be compressed with gzip, if Heddle was built with zlib. From a tar
/// archive it reads `NAME/NAME.mtx`, or else the only `.mtx` file. A fault throws an `Error` that gives the line and
/// the cause.
template <class Real = double>
BasicContents<Real> load(const std::string& path);

/// Returns the text of a file that holds `contents`. Each line of `comment` becomes a comment line. It throws if the
/// entries lack the symmetry, or if an array's are not all there, column by column.
template <class Real = double>
std::string format(const BasicContents<Real>& contents, std::string_view comment = {});
/// Writes the text that `format` gives to the file at `path`. A name that ends in `.gz` is compressed. The file is
/// written beside any old one and then renamed, so a write that fails leaves the old one whole. A pipe or a device is
/// written to directly.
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
