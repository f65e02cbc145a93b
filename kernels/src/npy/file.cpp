#include <heddle/base/bits.hpp>
#include <heddle/npy/file.hpp>

#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>

#include "../files/file_bytes.hpp"
#include "dictionary.hpp"

namespace heddle::npy::detail {
namespace {

using foreign::Kind, foreign::tuple_of;

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
/// NumPy's letter for each Kind.
constexpr std::string_view kind_letters = "iuf  cb";
constexpr std::size_t longest_header = 1 << 20;

/// Negative if it overflows.
Index bytes_of(const Header& header) {
  Index bytes = header.type.bytes;
  for (int r = 0; r < header.rank; ++r)
    if (__builtin_mul_overflow(bytes, std::max<Index>(header.extents[r], 1), &bytes)) return -1;
  return std::count(header.extents, header.extents + header.rank, 0) == 0 ? bytes : 0;
}

/// From a code such as "f8".
std::optional<foreign::ElementType> type_of(std::string_view code) {
  if (code == "?") code = "b1";
  if (code.size() < 2 || code[0] == ' ' || kind_letters.find(code[0]) == std::string_view::npos) return {};
  int bytes = 0;
  const auto [end, error] = std::from_chars(code.data() + 1, code.data() + code.size(), bytes);
  if (end != code.data() + code.size() || bytes < 1 || bytes > 32) return {};
  return foreign::ElementType{static_cast<Kind>(kind_letters.find(code[0])), bytes};
}

template <class Word>
void swap_bytes(char* first, const char* last) {
  for (; first != last; first += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, first, sizeof word);
    word = heddle::byteswap(word);
    std::memcpy(first, &word, sizeof word);
  }
}

}  // namespace

void write(const std::string& path, const Header& header, const void* elements) {
  std::string text = std::string("{'descr': '") + (header.type.bytes == 1 ? '|' : native_order) +
                     kind_letters[static_cast<int>(header.type.kind)] + std::to_string(header.type.bytes) +
                     "', 'fortran_order': " + (header.is_fortran_order ? "True" : "False") +
                     ", 'shape': " + tuple_of(header.extents, header.rank) + ", }";
  // The elements start at a multiple of 64 bytes.
  text.append(63 - (magic.size() + 4 + text.size()) % 64, ' ').push_back('\n');
  const char version_and_length[] = {1, 0, static_cast<char>(text.size() % 256), static_cast<char>(text.size() / 256)};
  files::write_bytes(path, {magic,
                            {version_and_length, 4},
                            text,
                            {static_cast<const char*>(elements), static_cast<std::size_t>(bytes_of(header))}});
}

Reader::Reader(std::string path, const Header& wanted)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose) {
  if (!file_) refuse(std::string("cannot be read: ") + std::strerror(errno));
  read_header();
  if (header_.type != wanted.type)
    refuse("holds elements of type " + header_.type.name() + ", and the view's are " + wanted.type.name());
  const std::string holds = "holds an array of the shape " + tuple_of(header_.extents, header_.rank);
  if (header_.rank != wanted.rank) refuse(holds + ", and the view has rank " + std::to_string(wanted.rank));
  for (int r = 0; r < wanted.rank; ++r)
    if (wanted.extents[r] >= 0 && wanted.extents[r] != header_.extents[r])
      refuse(holds + ", and the view has an extent of " + std::to_string(wanted.extents[r]) + " in dimension " +
             std::to_string(r));

  bytes_ = bytes_of(header_);
  if (bytes_ < 0) refuse(holds + ", which is too large for any machine");
  struct stat status = {};
  if (fstat(fileno(file_.get()), &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (const Index left = status.st_size - std::ftell(file_.get()); left < bytes_)
    refuse("is truncated: its elements take " + std::to_string(bytes_) + " bytes, and it has " + std::to_string(left));
}

void Reader::read(void* elements) {
  const auto bytes = static_cast<std::size_t>(bytes_);
  if (bytes == 0) return;
  if (std::fread(elements, 1, bytes, file_.get()) != bytes)
    refuse(std::feof(file_.get()) != 0 ? "is truncated" : std::string("cannot be read: ") + std::strerror(errno));
  char *const first = static_cast<char*>(elements), *const last = first + bytes;
  // Any byte but zero is true to NumPy, and only 1 is to C++.
  if (header_.type.kind == Kind::boolean) std::transform(first, last, first, [](char byte) { return byte != 0; });
  const int word = !is_swapped_ ? 1 : header_.type.bytes / (header_.type.kind == Kind::complex ? 2 : 1);
  if (word == 2) swap_bytes<std::uint16_t>(first, last);
  if (word == 4) swap_bytes<std::uint32_t>(first, last);
  if (word == 8) swap_bytes<std::uint64_t>(first, last);
}

std::string Reader::read_text(std::size_t length) {
  std::string text(length, '\0');
  if (std::fread(text.data(), 1, length, file_.get()) != length)
    refuse(std::feof(file_.get()) != 0 ? "is truncated within its header"
                                       : std::string("cannot be read: ") + std::strerror(errno));
  return text;
}

void Reader::read_header() {
  const std::string start = read_text(magic.size());
  if (start.starts_with("PK")) refuse("is an archive, as numpy.savez writes. Unzip it, and load one of its .npy files");
  if (start.starts_with("\x1f\x8b")) refuse("is compressed. Run gunzip on it");
  if (start != magic) refuse("is not a .npy file");
  const int version = static_cast<unsigned char>(read_text(2)[0]);
  if (version < 1 || version > 3)
    refuse("has version " + std::to_string(version) + " of the format, and Heddle reads 1 to 3");
  std::size_t length = 0;
  for (int shift = 0; const unsigned char byte : read_text(version == 1 ? 2 : 4))
    length |= std::size_t{byte} << std::exchange(shift, shift + 8);
  if (length > longest_header) refuse("has a header of more than 1 MiB");

  const std::string text = read_text(length);
  const Dictionary found = DictionaryParser(text).parse();
  if (found.has_records) refuse("holds records, and a view holds numbers. Save each field by itself");
  if (!found.type || !found.is_fortran_order || !found.shape) refuse("has a damaged header");
  const bool has_order = found.type->find_first_of("<>|=") == 0;
  const auto type = type_of(found.type->substr(has_order ? 1 : 0));
  if (!type) refuse("holds elements that are not numbers, such as strings, dates or Python objects");
  if (found.shape->size() > max_rank)
    refuse("holds an array of rank " + std::to_string(found.shape->size()) + ", and a view's is at most 8");
  is_swapped_ = found.type->starts_with(native_order == '<' ? '>' : '<');
  header_ = {*type, *found.is_fortran_order, static_cast<int>(found.shape->size())};
  std::ranges::copy(*found.shape, header_.extents);
}

void Reader::refuse(const std::string& fault) const { throw Error(path_ + ' ' + fault + '.'); }

}  // namespace heddle::npy::detail
