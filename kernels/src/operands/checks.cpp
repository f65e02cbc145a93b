#include <heddle/operands/checks.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

namespace heddle::operands {
namespace {

using heddle::detail::ceil_div, heddle::detail::fail;

std::string name_of(const Operand& operand) {
  return *operand.label == '\0' ? operand.role : operand.role + (" (view \"" + std::string(operand.label) + "\")");
}

std::string shape_of(const Operand& operand) {
  if (operand.rank == 0) return "is one number";
  if (operand.rank == 1) return "has length " + std::to_string(operand.rows);
  return "is " + std::to_string(operand.rows) + " x " + std::to_string(operand.columns);
}

/// Any of 0, stride, ... steps * stride bytes.
struct Walk {
  Index stride;
  Index steps;
};

/// Whether one distance from each walk, the longest strides first, can add up to somewhere in [low, high].
bool can_reach(std::span<const Walk> walks, Index low, Index high) {
  Index reach = 0;
  Index lattice = 0;
  for (const Walk& walk : walks) {
    reach += walk.stride * walk.steps;
    lattice = std::gcd(lattice, walk.steps == 0 ? 0 : walk.stride);
  }
  if (high < 0 || low > reach) return false;
  if (low <= 0) return true;
  if (high / lattice * lattice < low) return false;
  const auto [stride, steps] = walks.front();
  const Index others_reach = reach - stride * steps;
  for (Index step = ceil_div(std::max<Index>(low - others_reach, 0), stride); step <= std::min(steps, high / stride);
       ++step)
    if (can_reach(walks.subspan(1), low - step * stride, high - step * stride)) return true;
  return false;
}

/// Blocks of one matrix interleave without sharing, so address ranges alone would refuse too much. This walks forward
/// from the first element of `a` and back from the last of `b`, and asks whether the two can meet.
bool share_an_element(const Operand& a, const Operand& b) {
  std::array<Walk, 4> walks{};
  const auto a_bytes = static_cast<Index>(a.element_bytes);
  const auto b_bytes = static_cast<Index>(b.element_bytes);
  auto gap = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.data) - reinterpret_cast<std::uintptr_t>(a.data));
  Index reach = 0;
  for (int r = 0; r < 2; ++r) {
    if (a.counts[r] == 0 || b.counts[r] == 0) return false;
    walks[r] = {a.strides[r] * a_bytes, a.counts[r] - 1};
    walks[2 + r] = {b.strides[r] * b_bytes, b.counts[r] - 1};
    gap += walks[2 + r].stride * walks[2 + r].steps;
    reach += walks[r].stride * walks[r].steps + walks[2 + r].stride * walks[2 + r].steps;
  }
  if (gap + b_bytes <= 0 || gap - a_bytes >= reach) return false;
  // Walks of one stride are one longer walk, which leaves blocks of one matrix next to nothing to search.
  std::ranges::sort(walks, std::greater(), &Walk::stride);
  for (int k = 3; k > 0; --k)
    if (walks[k].stride == walks[k - 1].stride) walks[k - 1].steps += std::exchange(walks[k].steps, 0);
  return can_reach(walks, gap - a_bytes + 1, gap + b_bytes - 1);
}

bool are_same(const Operand& a, const Operand& b) {
  const auto agree = [&](int r) {
    return a.counts[r] == b.counts[r] && (a.counts[r] == 1 || a.strides[r] == b.strides[r]);
  };
  return a.data == b.data && a.element_bytes == b.element_bytes && agree(0) && agree(1);
}

}  // namespace

int letter_among(const char* text, std::string_view choices, const char* option) {
  const std::size_t place =
      text == nullptr ? choices.npos : choices.find(static_cast<char>(std::toupper(static_cast<unsigned char>(*text))));
  if (place == choices.npos)
    fail("blas: the %s option is \"%s\". It must start with one of the letters %s.", option,
         text == nullptr ? "" : text, std::string(choices).c_str());
  return static_cast<int>(place);
}

void require_distinct_elements(const Operand& output) {
  const auto [rows, columns] = output.counts;
  if (rows == 0 || columns == 0) return;
  // Steps down and steps across first cancel at the least common multiple of the strides.
  const auto [down, across] = output.strides;
  const bool repeats = down == 0 || across == 0
                           ? (down == 0 && rows > 1) || (across == 0 && columns > 1)
                           : across < down * rows && down < across * columns &&
                                 across / std::gcd(down, across) < rows && down / std::gcd(down, across) < columns;
  if (repeats)
    fail("the output %s %s, and its strides give some of its elements one address. Write to a separate view.",
         name_of(output).c_str(), shape_of(output).c_str());
}

void fail_unallocated(const Operand& operand) {
  fail("%s %s, but its view has not been allocated.", name_of(operand).c_str(), shape_of(operand).c_str());
}

Index whole_coefficient(long double number) {
  if (std::trunc(number) != number || std::abs(number) >= 0x1p63L)
    fail("blas: the coefficient %Lg is not an integer, and the output's elements are. Give it an output of reals.",
         number);
  return static_cast<Index>(number);
}

void Require::fail_shapes(const Operand& a, const Operand& b) const {
  fail("%s::%s: the shapes do not fit. %s %s, and %s %s.", module_, routine_, name_of(a).c_str(), shape_of(a).c_str(),
       name_of(b).c_str(), shape_of(b).c_str());
}

void Require::square(const Operand& matrix) const {
  if (matrix.rows != matrix.columns)
    fail("%s::%s: %s %s, and must be square.", module_, routine_, name_of(matrix).c_str(), shape_of(matrix).c_str());
}

void Require::length(const Operand& vector, Index wanted) const {
  if (vector.rows != wanted)
    fail("%s::%s: %s %s, and must have length %ld.", module_, routine_, name_of(vector).c_str(),
         shape_of(vector).c_str(), static_cast<long>(wanted));
}

void Require::band(const Operand& diagonals, Index lower, Index upper) const {
  if (lower < 0 || upper < 0 || lower >= diagonals.rows - upper)
    fail("%s::%s: %s %s, and cannot hold the main diagonal with %ld below it and %ld above, each in a row.", module_,
         routine_, name_of(diagonals).c_str(), shape_of(diagonals).c_str(), static_cast<long>(lower),
         static_cast<long>(upper));
}

void Require::one_sided(const Operand& diagonals, bool is_one_sided) const {
  if (!is_one_sided)
    fail("%s::%s: %s has diagonals on both sides of the main one. Give it one triangle.", module_, routine_,
         name_of(diagonals).c_str());
}

void Require::no_division(const Operand& solution, bool divides) const {
  if (divides)
    fail("%s::%s: %s holds integers, which cannot be divided by the diagonal. Use reals, or Diagonal::unit.", module_,
         routine_, name_of(solution).c_str());
}

void Require::room_for_index(const Operand& x, Index last, const Operand& result, std::uint64_t highest) const {
  if (std::cmp_greater(last, highest))
    fail("%s::%s: %s %s, but %s holds indices only up to %s. Give it a wider type.", module_, routine_,
         name_of(x).c_str(), shape_of(x).c_str(), name_of(result).c_str(), std::to_string(highest).c_str());
}

void Require::disjoint_though_interleaved(const Operand& output, const Operand& input) const {
  if (share_an_element(output, input))
    fail("%s::%s: the output %s overlaps %s. Write to a separate view.", module_, routine_, name_of(output).c_str(),
         name_of(input).c_str());
}

void Require::disjoint_or_same(const Operand& output, const Operand& input) const {
  if (!are_same(output, input)) disjoint(output, input);
}

}  // namespace heddle::operands
