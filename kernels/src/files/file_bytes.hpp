// A whole file's bytes, to and from the disk.
#pragma once
#include <initializer_list>
#include <string>
#include <string_view>

namespace heddle::files {

using Pieces = std::initializer_list<std::string_view>;

std::string read_bytes(const std::string& path);

/// Replaces a regular file whole or not at all. A device, a pipe or an open descriptor is written to directly.
void write_bytes(const std::string& path, Pieces bytes);

}  // namespace heddle::files
