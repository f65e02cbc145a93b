// The checks on a call's operands, compiled once.
#pragma once
#include <heddle/base/error.hpp>
#include <heddle/view/layouts.hpp>

namespace heddle::operands {

/// What the checks need to know of an operand.
struct Operand {
  const char* role;
  const char* label;
  const void* data;
  std::size_t element_bytes;
  int rank;
  Index rows;
  Index columns;
  /// Where the elements lie. A layout without strides is taken to fill its span.
  Index counts[2] = {rows, columns};
  Index strides[2] = {1, 0};

  /// One element.
  Operand(const char* name, const char* views_label, const void* address, std::size_t bytes)
      : role(name), label(views_label), data(address), element_bytes(bytes), rank(0), rows(1), columns(1) {}

  template <class V>
  Operand(const char* name, const V& view)
      : role(name),
        label(view.allocation().label()),
        data(view.data()),
        element_bytes(sizeof(typename V::value_type)),
        rank(V::rank),
        rows(view.extents().extent(0)),
        columns(view.extents().extent(1)) {
    if constexpr (StridedMapping<typename V::mapping_type>) {
      for (int r = 0; r < int{V::rank}; ++r) strides[r] = view.mapping().stride(r);
    } else {
      counts[0] = static_cast<Index>(view.span());
      counts[1] = 1;
    }
  }

  /// Whether all of it lies before the other's first element.
  bool ends_before(const Operand& other) const {
    const Index span = (counts[0] - 1) * strides[0] + (counts[1] - 1) * strides[1] + 1;
    return reinterpret_cast<std::uintptr_t>(data) + span * element_bytes <=
           reinterpret_cast<std::uintptr_t>(other.data);
  }
};

/// Throws if two of the output's indices lead to one element.
void require_distinct_elements(const Operand& output);
[[noreturn]] void fail_unallocated(const Operand& operand);
/// Throws unless it is an integer.
Index whole_coefficient(long double number);
/// The place of the text's first letter among the `choices`. Throws if it has none.
int letter_among(const char* text, std::string_view choices, const char* option);

/// Throws an Error that names the routine and the views, where one is misused.
class Require {
 public:
  explicit Require(const char* routine, const char* module = "blas") : module_(module), routine_(routine) {}

  /// `holds` is what the routine asks of the two shapes.
  void fit(const Operand& a, const Operand& b, bool holds) const {
    if (!holds) fail_shapes(a, b);
  }
  void same_shape(const Operand& a, const Operand& b) const { fit(a, b, a.rows == b.rows && a.columns == b.columns); }
  void product_shapes(const Operand& a, const Operand& b, const Operand& c) const {
    fit(a, b, a.columns == b.rows);
    fit(a, c, a.rows == c.rows);
    fit(b, c, b.columns == c.columns);
  }
  void square(const Operand& matrix) const;
  void length(const Operand& vector, Index wanted) const;
  /// The view has a row for each diagonal of the band.
  void band(const Operand& diagonals, Index lower, Index upper) const;
  void one_sided(const Operand& diagonals, bool is_one_sided) const;
  /// For a solution of integers, whose remainders a division would drop.
  void no_division(const Operand& solution, bool divides) const;
  /// `highest` is the greatest index that the result can hold, and `last` that of x's last element.
  void room_for_index(const Operand& x, Index last, const Operand& result, std::uint64_t highest) const;

  /// The output shares no element with the input.
  void disjoint(const Operand& output, const Operand& input) const {
    if (!output.ends_before(input) && !input.ends_before(output)) disjoint_though_interleaved(output, input);
  }
  /// The same, unless it is the input, element for element.
  void disjoint_or_same(const Operand& output, const Operand& input) const;

 private:
  void disjoint_though_interleaved(const Operand& output, const Operand& input) const;
  [[noreturn]] void fail_shapes(const Operand& a, const Operand& b) const;

  const char* module_;
  const char* routine_;
};

}  // namespace heddle::operands
