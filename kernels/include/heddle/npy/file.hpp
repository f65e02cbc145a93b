// The bytes of a .npy file.
#pragma once
#include <heddle/foreign/descriptor.hpp>

#include <cstdio>
#include <memory>

namespace heddle::npy::detail {

struct Header {
  foreign::ElementType type = {};
  bool is_fortran_order = false;
  int rank = 0;
  Index extents[max_rank] = {};
};

/// The elements have no gaps between them.
void write(const std::string& path, const Header& header, const void* elements);

class Reader {
 public:
  /// Throws unless the file holds a whole array of this type and rank, and of each extent that is not negative.
  Reader(std::string path, const Header& wanted);

  const Header& header() const { return header_; }
  /// In this machine's byte order.
  void read(void* elements);

 private:
  std::string read_text(std::size_t length);
  void read_header();
  [[noreturn]] void refuse(const std::string& fault) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  Header header_;
  bool is_swapped_ = false;
  Index bytes_ = 0;
};

}  // namespace heddle::npy::detail
