// A Matrix Market file's contents on the host, with no element type yet.
#pragma once
#include <heddle/base/error.hpp>

#include <vector>

namespace heddle::matrix_market {

enum class Format { coordinate, array };
enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew_symmetric, hermitian };

/// Every entry is listed, also those that the symmetry implies. A pattern's values are ones.
struct Contents {
  Format format = Format::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0;
  Index columns = 0;
  /// Counted from 0.
  std::vector<int> row_indices = {};
  std::vector<int> column_indices = {};
  std::vector<double> real = {};
  /// Empty unless the field is complex.
  std::vector<double> imaginary = {};

  std::size_t size() const { return real.size(); }
};

/// Throws an Error that gives `name`, the line and the cause.
Contents parse(std::string_view text, const std::string& name);
Contents load(const std::string& path);

/// An array's entries must be all of them, column by column. Throws, before it writes anything, if the entries lack
/// the symmetry. Each line of the comment becomes one of the file's.
std::string format(const Contents& contents, std::string_view comment = {});
void save(const std::string& path, const Contents& contents, std::string_view comment = {});

namespace detail {

/// Throws if this machine's memory could not hold so many bytes.
void require_memory(const std::string& where, Index rows, Index columns, double bytes);

}  // namespace detail
}  // namespace heddle::matrix_market
