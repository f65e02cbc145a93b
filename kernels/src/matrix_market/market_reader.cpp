#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <climits>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "../files/file_bytes.hpp"
#include "archives.hpp"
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

  /// An integer of up to 64 bits, signed or not, that a Real holds exactly.
  template <class Real>
  Real whole_value() {
    const std::string_view text = word("value");
    const bool is_negative = text.starts_with('-');
    std::uint64_t size = 0;
    const auto [stop, status] =
        std::from_chars(is_negative ? text.data() + 1 : without_plus(text), text.data() + text.size(), size);
    if (status == std::errc::invalid_argument || stop != text.data() + text.size())
      refuse("the value " + quoted(text) + " is not a whole number, and the field is integer.");
    if (status != std::errc()) refuse("the value " + quoted(text) + " has more than 64 bits.");
    const auto value = static_cast<Real>(size);
    if (static_cast<long double>(value) != static_cast<long double>(size))
      refuse("the value " + quoted(text) + " has more digits than a double. Read it as a 64-bit integer.");
    return is_negative ? 0 - value : value;
  }

  template <class Real>
  Real real(const char* what) {
    const std::string_view text = word(what);
    Real value = 0;
    const auto [stop, status] = std::from_chars(without_plus(text), text.data() + text.size(), value);
    return status == std::errc() && stop == text.data() + text.size() ? value : unusual_real<Real>(what, text);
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

  /// Fortran writes D or Q before an exponent, and no letter at all before one of three digits.
  static std::string with_plain_exponent(std::string number) {
    const std::size_t mark = number.find_first_not_of("0123456789.", 1);
    if (mark == std::string::npos) return number;
    if (std::string_view("dDqQ").find(number[mark]) != std::string_view::npos) number[mark] = 'e';
    if ((number[mark] == '+' || number[mark] == '-') && number.find('.') < mark) number.insert(mark, "e");
    return number;
  }

  template <class Real>
  Real unusual_real(const char* what, std::string_view text) const {
    const std::string plain = with_plain_exponent({without_plus(text), text.data() + text.size()});
    Real value = 0;
    const auto [stop, status] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    if (status == std::errc::invalid_argument || stop != plain.data() + plain.size())
      refuse(std::string("the ") + what + " " + quoted(text) + " is not a number" +
             (text.find(',') == std::string_view::npos ? "." : ": the decimal mark is a point."));
    if (status == std::errc()) return value;
    // libstdc++ takes a subnormal long double to be out of range.
    static auto* const c_locale = newlocale(LC_NUMERIC_MASK, "C", nullptr);
    value = static_cast<Real>(strtold_l(plain.c_str(), nullptr, c_locale));
    if (std::fpclassify(value) != FP_SUBNORMAL)
      refuse(std::string("the ") + what + " " + quoted(text) + " is beyond the range of a " +
             (std::is_same_v<Real, double> ? "double." : "long double."));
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

template <class Real>
BasicContents<Real> read_banner(Scanner& scanner) {
  if (!scanner.find_line(false)) scanner.refuse("the file is empty.");
  const std::string banner = lowered(scanner.word("banner"));
  if (banner.starts_with("\x1F\x8B")) scanner.refuse("the text is still compressed. Unpack it with gunzip.");
  if (banner.starts_with("\xFF\xFE") || banner.starts_with("\xFE\xFF"))
    scanner.refuse("the file is UTF-16. Save it as ASCII or UTF-8.");
  if (banner != "%%matrixmarket" && banner != "%matrixmarket")
    scanner.refuse("a Matrix Market file starts with %%MatrixMarket, not " + Scanner::quoted(banner) + ".");
  constexpr std::string_view objects[] = {"matrix"};
  choose<int>(scanner, "object", objects);
  BasicContents<Real> contents{choose<Format>(scanner, "format", detail::format_words),
                               choose<Field>(scanner, "field", detail::field_words),
                               choose<Symmetry>(scanner, "symmetry", detail::symmetry_words)};
  scanner.finish_line();
  if (contents.format == Format::array && contents.field == Field::pattern)
    scanner.refuse("an array cannot be a pattern.");
  return contents;
}

/// Returns how many entries follow, once sure that the file and this machine could hold them.
template <class Real>
Index read_size(Scanner& scanner, BasicContents<Real>& contents) {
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

template <class Real>
std::complex<Real> read_value(Scanner& scanner, Field field) {
  if (field == Field::pattern) return 1;
  if (field == Field::integer) return scanner.whole_value<Real>();
  const Real real = scanner.real<Real>("value");
  return {real, field == Field::complex ? scanner.real<Real>("imaginary part") : 0};
}

/// A skew-symmetric matrix has zeros on its diagonal, and a Hermitian one real numbers. Duplicates may cancel, so
/// the verdict comes at the end.
template <class Real>
class DiagonalCheck {
 public:
  explicit DiagonalCheck(Symmetry symmetry) : symmetry_(symmetry) {}

  void note(const Scanner& scanner, Index row, const std::complex<Real>& value) {
    const std::complex<Real> excess = detail::diagonal_excess(symmetry_, value);
    if (excess != Real(0)) suspects_.try_emplace(row, Suspect{scanner}).first->second.excess += excess;
  }

  void finish() const {
    for (const auto& [row, suspect] : suspects_)
      if (suspect.excess != Real(0))
        suspect.place.refuse(std::string(symmetry_ == Symmetry::skew_symmetric
                                             ? "the diagonal of a skew-symmetric matrix must be zero"
                                             : "the diagonal of a hermitian matrix must be real") +
                             ". List both triangles and say \"general\", or mend this entry.");
  }

 private:
  struct Suspect {
    Scanner place;
    std::complex<Real> excess = 0;
  };

  Symmetry symmetry_;
  std::map<Index, Suspect> suspects_;
};

template <class Real>
void append(BasicContents<Real>& contents, Index row, Index column, const std::complex<Real>& value) {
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

void detail::fail_value(const std::string& path, const char* what, long double value, int row, int column) {
  fail("%s: the %s %.*Lg in row %d, column %d does not fit the type that was asked for.", path.c_str(), what,
       value == std::trunc(value) && std::abs(value) <= 0x1p64L ? 20 : 15, value, row + 1, column + 1);
}

template <class Real>
void detail::require_sums_within(const std::string& path, const BasicContents<Real>& contents,
                                 const std::vector<Real>& parts, Real least, Real most) {
  Real bound = 0;
  for (const Real part : parts) bound += std::abs(part);
  if (bound <= most || contents.format == Format::array) return;
  const auto place_of = [&](std::size_t k) { return std::pair(contents.row_indices[k], contents.column_indices[k]); };
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) { return std::pair(place_of(k), k); });
  long double sum = 0;
  for (std::size_t n = 0; n < order.size(); ++n) {
    const auto place = place_of(order[n]);
    if (n != 0 && place != place_of(order[n - 1])) sum = 0;
    if (std::isfinite(parts[order[n]])) sum += parts[order[n]];
    if (sum < least || sum > most) fail_value(path, "sum", sum, place.first, place.second);
  }
}

template <class Real>
BasicContents<Real> parse(std::string_view text, const std::string& name) {
  Scanner scanner(text, name);
  BasicContents<Real> contents = read_banner<Real>(scanner);
  const Index count = read_size(scanner, contents);
  const Symmetry symmetry = contents.symmetry;
  Index row = detail::first_listed_row(symmetry, 0) - 1;
  Index column = 0;
  int side = 0;  // Of the diagonal, that the entries so far lie on.
  DiagonalCheck<Real> diagonal(symmetry);
  for (Index k = 0; k < count; ++k) {
    if (!scanner.find_line())
      scanner.refuse("the file ends after " + std::to_string(k) + " of its " + std::to_string(count) + " entries.");
    if (contents.format == Format::coordinate) {
      row = scanner.integer("row", 1, contents.rows) - 1;
      column = scanner.integer("column", 1, contents.columns) - 1;
    } else if (++row == contents.rows) {
      row = detail::first_listed_row(symmetry, ++column);
    }
    const std::complex<Real> value = read_value<Real>(scanner, contents.field);
    scanner.finish_line();
    append(contents, row, column, value);
    if (row == column) diagonal.note(scanner, row, value);
    if (symmetry == Symmetry::general || row == column) continue;
    if (const int own = row > column ? 1 : -1; std::exchange(side, own) == -own)
      scanner.refuse(
          "this entry and an earlier one lie on opposite sides of the diagonal. A file that lists both triangles must "
          "say \"general\".");
    append(contents, column, row, detail::mirror_of(symmetry, value));  // NOLINT(readability-suspicious-call-argument)
  }
  if (scanner.find_line())
    scanner.refuse("there are more entries than the " + std::to_string(count) + " that the size gives.");
  diagonal.finish();
  return contents;
}

template <class Real>
BasicContents<Real> load(const std::string& path) {
  return parse<Real>(detail::unpack(files::read_bytes(path), path), path);
}

#define HEDDLE_MARKET_READER(Real)                                                                                    \
  template BasicContents<Real> parse(std::string_view, const std::string&);                                           \
  template BasicContents<Real> load(const std::string&);                                                              \
  template void detail::require_sums_within(const std::string&, const BasicContents<Real>&, const std::vector<Real>&, \
                                            Real, Real);
HEDDLE_MARKET_READER(double)
HEDDLE_MARKET_READER(long double)

}  // namespace heddle::matrix_market
