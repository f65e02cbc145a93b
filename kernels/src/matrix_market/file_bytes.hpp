// A whole file's bytes, to and from the disk.
#pragma once
#include <string>
#include <string_view>

namespace heddle::matrix_market::detail {

std::string read_bytes(const std::string& path);

/// Replaces a regular file whole or not at all. A device, a pipe or an open descriptor is written to directly.
void write_bytes(const std::string& path, std::string_view bytes);

}  // namespace heddle::matrix_market::detail
