// The Python literal in a .npy file's header.
#pragma once
#include <heddle/base/macros.hpp>

#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

namespace heddle::npy::detail {

struct Dictionary {
  std::optional<std::string_view> type;
  std::optional<bool> is_fortran_order;
  std::optional<std::vector<Index>> shape;
  bool has_records = false;
};

/// Stops at the first thing that it does not understand, and then leaves a key unset.
class DictionaryParser {
 public:
  explicit DictionaryParser(std::string_view text) : rest_(text) {}

  Dictionary parse() {
    Dictionary found;
    for (bool goes_on = take("{"); goes_on; goes_on = take(",")) {
      const auto key = take_string();
      if (!key || !take(":")) break;
      if (*key == "descr") {
        found.has_records = take("[");
        found.type = take_string();
      } else if (*key == "fortran_order") {
        const bool is_true = take("True");
        if (is_true || take("False")) found.is_fortran_order = is_true;
      } else if (*key == "shape") {
        found.shape = take_tuple();
      }
    }
    if (!take("}")) found.shape.reset();
    return found;
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view word) {
    skip_spaces();
    const bool is_next = rest_.starts_with(word);
    if (is_next) rest_.remove_prefix(word.size());
    return is_next;
  }

  std::optional<std::string_view> take_string() {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return {};
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  std::optional<std::vector<Index>> take_tuple() {
    if (!take("(")) return {};
    std::vector<Index> numbers;
    while (!take(")")) {
      Index number = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
      if (error != std::errc() || number < 0) return {};
      rest_.remove_prefix(end - rest_.data());
      numbers.push_back(number);
      take("L");  // Python 2 marked its long integers.
      if (!take(",") && !rest_.starts_with(')')) return {};
    }
    return numbers;
  }

  std::string_view rest_;
};

}  // namespace heddle::npy::detail
