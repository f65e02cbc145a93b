#include "archives.hpp"

#include <heddle/base/error.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <memory>
#include <vector>

#ifdef HEDDLE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

namespace heddle::matrix_market::detail {
namespace {

using heddle::detail::fail;

constexpr std::string_view gzip_magic = "\x1F\x8B";

#ifdef HEDDLE_ZLIB

/// zlib's way to ask for a gzip header.
constexpr int gzip_window = MAX_WBITS + 16;

/// Moves a piece from `input`, through inflate or deflate, to `output`. Returns zlib's status.
int pump(z_stream& stream, int (*step)(z_streamp, int), int flush_at_end, std::string_view& input,
         std::string& output) {
  std::array<char, 1 << 16> piece;
  const std::size_t offered = std::min<std::size_t>(input.size(), 1 << 30);
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(offered);
  stream.next_out = reinterpret_cast<Bytef*>(piece.data());
  stream.avail_out = piece.size();
  const int status = step(&stream, offered == input.size() ? flush_at_end : Z_NO_FLUSH);
  input.remove_prefix(offered - stream.avail_in);
  output.append(piece.data(), piece.size() - stream.avail_out);
  return status;
}

std::string gunzip(std::string_view bytes, const std::string& path) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, inflateEnd);
  std::string text;
  for (;;) {
    const int status = pump(stream, inflate, Z_NO_FLUSH, bytes, text);
    if (status == Z_STREAM_END) {
      // Another member may follow, or padding.
      if (bytes.find_first_not_of('\0') == std::string_view::npos) return text;
      inflateReset(&stream);
    } else if (status == Z_BUF_ERROR) {
      fail("%s: the gzip data is cut short. Copy or download the file again.", path.c_str());
    } else if (status != Z_OK) {
      fail("%s: the gzip data is damaged: %s.", path.c_str(), stream.msg != nullptr ? stream.msg : zError(status));
    }
  }
}

std::string gzip(std::string_view text, const std::string& path) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&stream, deflateEnd);
  std::string bytes;
  int status = Z_OK;
  while (status == Z_OK) status = pump(stream, deflate, Z_FINISH, text, bytes);
  if (status != Z_STREAM_END) fail("%s cannot be compressed: %s.", path.c_str(), zError(status));
  return bytes;
}

#else

std::string gunzip(std::string_view /*bytes*/, const std::string& path) {
  fail("%s is compressed, and Heddle was built without zlib. Unpack it with gunzip, or install zlib and build again.",
       path.c_str());
}

std::string gzip(std::string_view /*text*/, const std::string& path) {
  fail("%s cannot be compressed, as Heddle was built without zlib. Drop the .gz, or install zlib and build again.",
       path.c_str());
}

#endif

constexpr std::size_t tar_block = 512;

bool starts_with_tar_header(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.size() < tar_block) return false;
  const std::string_view magic = bytes.substr(257, 8);
  return magic.starts_with("ustar\0"sv) || magic == "ustar  \0"sv;
}

struct TarMember {
  std::filesystem::path name;
  std::string_view bytes;
};

std::vector<TarMember> matrices_in_tar(std::string_view rest, const std::string& path) {
  std::vector<TarMember> matrices;
  while (starts_with_tar_header(rest)) {
    const std::filesystem::path name = rest.substr(0, std::min<std::size_t>(rest.find('\0'), 100));
    const std::string_view digits = rest.substr(124, 12);
    const bool is_file = rest[156] == '0' || rest[156] == '\0';
    rest.remove_prefix(tar_block);
    std::size_t size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size, 8).ec != std::errc())
      fail("%s: this kind of tar archive cannot be read. Unpack it with tar.", path.c_str());
    if (size > rest.size()) fail("%s: the tar archive is cut short. Copy or download it again.", path.c_str());
    // macOS adds a hidden file for each of the real ones.
    if (is_file && name.extension() == ".mtx" && !name.filename().native().starts_with('.'))
      matrices.push_back({name, rest.substr(0, size)});
    rest.remove_prefix(std::min((size + tar_block - 1) / tar_block * tar_block, rest.size()));
  }
  return matrices;
}

/// SuiteSparse ships NAME/NAME.mtx, with any right-hand sides and coordinates beside it.
std::string_view choose_from_tar(std::string_view archive, const std::string& path) {
  const std::vector<TarMember> matrices = matrices_in_tar(archive, path);
  const auto is_chosen = [&](const TarMember& member) {
    return matrices.size() == 1 || member.name.stem() == member.name.parent_path().filename();
  };
  if (std::ranges::count_if(matrices, is_chosen) != 1)
    fail("%s is a tar archive with %zu .mtx files. Unpack it with tar, and name the one to read.", path.c_str(),
         matrices.size());
  return std::ranges::find_if(matrices, is_chosen)->bytes;
}

}  // namespace

std::string unpack(std::string bytes, const std::string& path) {
  constexpr std::array<const char*, 2> others[] = {
      {"BZh", "bzip2"}, {"\xFD\x37zXZ", "xz"}, {"\x28\xB5\x2F\xFD", "zstd"}, {"PK\x03\x04", "zip"}};
  for (const auto& [magic, tool] : others)
    if (bytes.starts_with(magic))
      fail("%s is compressed with %s, and only gzip is read. Unpack it first.", path.c_str(), tool);
  if (bytes.starts_with(gzip_magic)) bytes = gunzip(bytes, path);
  if (starts_with_tar_header(bytes)) bytes = choose_from_tar(bytes, path);
  return bytes;
}

std::string pack(std::string text, const std::string& path) {
  if (path.ends_with(".gz")) text = gzip(text, path);
  return text;
}

}  // namespace heddle::matrix_market::detail
