#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cinttypes>
#include <climits>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <utility>

#include "market_words.hpp"

namespace heddle::matrix_market {
namespace {

using heddle::detail::fail;

/// Hands out the words of a text line by line, and knows where it is.
class Scanner {
 public:
  Scanner(std::string_view text, const std::string& name)
      : next_(text.data()), end_(text.data() + text.size()), name_(name) {
    if (text.starts_with("\xEF\xBB\xBF")) next_ += 3;
  }

  std::string place() const { return name_ + ", line " + std::to_string(line_); }
  [[noreturn]] void refuse(const std::string& cause) const { fail("%s: %s", place().c_str(), cause.c_str()); }
  std::size_t bytes_left() const { return end_ - next_; }

  /// Moves to the next word, over blank lines and any comments. Returns false if there is none.
  bool find_line(bool skips_comments = true) {
    for (skip_blanks(); next_ != end_; skip_blanks()) {
      if (*next_ == '%' && skips_comments)
        next_ = std::find_if(next_, end_, ends_line);
      else if (!ends_line(*next_))
        return true;
      else if (const char ending = *next_++; next_ != end_ && (ending == '\n' || *next_ != '\n'))
        ++line_;
    }
    return false;
  }

  std::string_view word(const char* what) {
    skip_blanks();
    const char* const first = next_;
    while (next_ != end_ && !is_blank(*next_) && !ends_line(*next_)) ++next_;
    if (first == next_) refuse(std::string("the ") + what + " is missing.");
    return {first, next_};
  }

  /// Only a comment may follow.
  void finish_line() {
    skip_blanks();
    if (next_ != end_ && !ends_line(*next_) && *next_ != '%')
      refuse(quoted(word("")) + " is one word too many for this line.");
  }

  Index integer(const char* what, Index least, Index most) {
    const std::string_view text = word(what);
    Index value = 0;
    const auto [stop, status] = std::from_chars(without_plus(text), text.data() + text.size(), value);
    if (status == std::errc::invalid_argument || stop != text.data() + text.size())
      refuse(std::string("the ") + what + " " + quoted(text) + " is not a whole number.");
    if (status != std::errc() || value < least || value > most)
      refuse(std::string("the ") + what + " " + quoted(text) + " is outside " + std::to_string(least) + " to " +
             std::to_string(most) + ".");
    return value;
  }

  double real(const char* what) {
    const std::string_view text = word(what);
    double value = 0;
    const auto [stop, status] = std::from_chars(without_plus(text), text.data() + text.size(), value);
    return status == std::errc() && stop == text.data() + text.size() ? value : unusual_real(what, text);
  }

  /// A word, made short and printable.
  static std::string quoted(std::string_view text) {
    std::string shown(text.substr(0, 40));
    std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
    return '"' + shown + (text.size() > shown.size() ? "...\"" : "\"");
  }

 private:
  // Some editors end a file with Ctrl-Z.
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }
  static bool ends_line(char c) { return c == '\n' || c == '\r'; }
  static const char* without_plus(std::string_view text) {
    return text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  }
  void skip_blanks() { next_ = std::find_if_not(next_, end_, is_blank); }

  /// Fortran writes D for the exponent, and a number too small for a double is zero.
  double unusual_real(const char* what, std::string_view text) const {
    std::string plain(without_plus(text), text.data() + text.size());
    std::ranges::replace_if(plain, [](char c) { return c == 'd' || c == 'D'; }, 'e');
    double value = 0;
    const auto [stop, status] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (status == std::errc::invalid_argument || stop != plain.data() + plain.size())
      refuse(std::string("the ") + what + " " + quoted(text) + " is not a number" +
             (text.find(',') == std::string_view::npos ? "." : ": the decimal mark is a point."));
    if (long double wide = 0;
        status != std::errc() && (std::from_chars(plain.data(), stop, wide).ec != std::errc() || std::abs(wide) > 1))
      refuse(std::string("the ") + what + " " + quoted(text) + " is beyond the range of a double.");
    return value;
  }

  const char* next_;
  const char* end_;
  const std::string& name_;
  Index line_ = 1;
};

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = 'A' <= c && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

template <class Choice>
Choice choose(Scanner& scanner, const char* what, std::span<const std::string_view> words) {
  const std::string_view given = scanner.word(what);
  const std::string lower = lowered(given);
  if (const auto found = std::ranges::find(words, lower); found != words.end())
    return static_cast<Choice>(found - words.begin());
  std::string choices;
  for (const std::string_view word : words) (choices += choices.empty() ? "" : ", ") += word;
  scanner.refuse(std::string("the ") + what + " " + Scanner::quoted(given) + " is not one of: " + choices + ".");
}

Contents read_banner(Scanner& scanner) {
  if (!scanner.find_line(false)) scanner.refuse("the file is empty.");
  const std::string banner = lowered(scanner.word("banner"));
  if (banner.starts_with("\x1F\x8B")) scanner.refuse("the file is compressed. Unpack it with gunzip.");
  if (banner.starts_with("\xFF\xFE") || banner.starts_with("\xFE\xFF"))
    scanner.refuse("the file is UTF-16. Save it as ASCII or UTF-8.");
  if (banner != "%%matrixmarket" && banner != "%matrixmarket")
    scanner.refuse("a Matrix Market file starts with %%MatrixMarket, not " + Scanner::quoted(banner) + ".");
  constexpr std::string_view objects[] = {"matrix"};
  choose<int>(scanner, "object", objects);
  Contents contents{choose<Format>(scanner, "format", detail::format_words),
                    choose<Field>(scanner, "field", detail::field_words),
                    choose<Symmetry>(scanner, "symmetry", detail::symmetry_words)};
  scanner.finish_line();
  if (contents.format == Format::array && contents.field == Field::pattern)
    scanner.refuse("an array cannot be a pattern.");
  return contents;
}

/// Returns how many entries follow, once sure that the file and this machine could hold them.
Index read_size(Scanner& scanner, Contents& contents) {
  if (!scanner.find_line()) scanner.refuse("the file ends before the line that gives its size.");
  const Index rows = contents.rows = scanner.integer("number of rows", 0, INT_MAX);
  const Index columns = contents.columns = scanner.integer("number of columns", 0, INT_MAX);
  const bool is_general = contents.symmetry == Symmetry::general;
  const bool is_array = contents.format == Format::array;
  const Index count = !is_array    ? scanner.integer("number of entries", 0, INT64_MAX)
                      : is_general ? rows * columns
                                   : rows * (rows + 1) / 2 - rows * detail::first_listed_row(contents.symmetry, 0);
  scanner.finish_line();
  if (!is_general && rows != columns) scanner.refuse("a matrix with a symmetry must be square.");
  const int words = (is_array ? 0 : 2) + (contents.field == Field::complex   ? 2
                                          : contents.field == Field::pattern ? 0
                                                                             : 1);
  if (static_cast<std::size_t>(count) > scanner.bytes_left() / (2 * words))
    scanner.refuse(std::to_string(count) + " entries cannot fit in the " + std::to_string(scanner.bytes_left()) +
                   " bytes that follow. Is the file cut short?");
  // The offsets and two vectors to multiply, and each entry on its way through the sort.
  const Index listed = is_general ? count : 2 * count;
  detail::require_memory(
      scanner.place(), rows, columns,
      16.0 * static_cast<double>(rows) + 8.0 * static_cast<double>(columns) + 56.0 * static_cast<double>(listed));
  contents.row_indices.reserve(listed);
  contents.column_indices.reserve(listed);
  contents.real.reserve(listed);
  contents.imaginary.reserve(contents.field == Field::complex ? listed : 0);
  return count;
}

std::complex<double> read_value(Scanner& scanner, Field field) {
  constexpr Index exact_in_double = Index{1} << 53;
  if (field == Field::pattern) return 1;
  if (field == Field::integer) return static_cast<double>(scanner.integer("value", -exact_in_double, exact_in_double));
  const double real = scanner.real("value");
  return {real, field == Field::complex ? scanner.real("imaginary part") : 0};
}

void append(Contents& contents, Index row, Index column, const std::complex<double>& value) {
  contents.row_indices.push_back(static_cast<int>(row));
  contents.column_indices.push_back(static_cast<int>(column));
  contents.real.push_back(value.real());
  if (contents.field == Field::complex) contents.imaginary.push_back(value.imag());
}

}  // namespace

void detail::require_memory(const std::string& where, Index rows, Index columns, double bytes) {
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > memory)
    fail("%s: this matrix of %" PRId64 " x %" PRId64 " needs %.3g GB of memory, and the machine has %.3g GB.",
         where.c_str(), rows, columns, bytes / 1e9, memory / 1e9);
}

Contents parse(std::string_view text, const std::string& name) {
  Scanner scanner(text, name);
  Contents contents = read_banner(scanner);
  const Index count = read_size(scanner, contents);
  const Symmetry symmetry = contents.symmetry;
  Index row = detail::first_listed_row(symmetry, 0) - 1;
  Index column = 0;
  int side = 0;  // Of the diagonal, that the entries so far lie on.
  for (Index k = 0; k < count; ++k) {
    if (!scanner.find_line())
      scanner.refuse("the file ends after " + std::to_string(k) + " of its " + std::to_string(count) + " entries.");
    if (contents.format == Format::coordinate) {
      row = scanner.integer("row", 1, contents.rows) - 1;
      column = scanner.integer("column", 1, contents.columns) - 1;
    } else if (++row == contents.rows) {
      row = detail::first_listed_row(symmetry, ++column);
    }
    const std::complex<double> value = read_value(scanner, contents.field);
    scanner.finish_line();
    append(contents, row, column, value);
    if (symmetry == Symmetry::general || row == column) continue;
    if (const int own = row > column ? 1 : -1; std::exchange(side, own) == -own)
      scanner.refuse(
          "this entry and an earlier one lie on opposite sides of the diagonal. A file that lists both triangles must "
          "say \"general\".");
    append(contents, column, row, detail::mirror_of(symmetry, value));  // NOLINT(readability-suspicious-call-argument)
  }
  if (scanner.find_line())
    scanner.refuse("there are more entries than the " + std::to_string(count) + " that the size gives.");
  return contents;
}

Contents load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  // A pipe has no size, and then the text grows as it comes.
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size) text.reserve(size);
  std::array<char, 1 << 16> piece;
  while (file.read(piece.data(), piece.size()) || file.gcount() != 0) text.append(piece.data(), file.gcount());
  if (!file.eof()) fail("%s cannot be read: %s.", path.c_str(), std::strerror(errno));
  return parse(text, path);
}

}  // namespace heddle::matrix_market
