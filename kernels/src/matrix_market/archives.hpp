// The wrappings in which collections ship a matrix: gzip, and tar within it.
#pragma once
#include <string>
#include <string_view>

namespace heddle::matrix_market::detail {

/// The matrix's text. Bytes with no wrapping come back as they are.
std::string unpack(std::string bytes, const std::string& path);

/// What a file of this name should hold.
std::string pack(std::string text, const std::string& path);

}  // namespace heddle::matrix_market::detail
