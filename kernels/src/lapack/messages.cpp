#include "faults.hpp"

#include <climits>

namespace heddle::lapack::detail {
namespace {

using heddle::detail::fail;

std::string name_of(Caller caller) {
  return *caller.label == '\0' ? "A" : "A (view \"" + std::string(caller.label) + "\")";
}

}  // namespace

void PivotFault::report(Caller caller, Index finding) {
  if (finding == none) return;
  constexpr const char* verdicts[][2] = {
      {"is not finite", "meets NaN or an infinity, in the matrix or by overflow"},
      {"is singular", "is zero, or no more than rounding error"},
      {"is not positive definite", "is negative, zero, or no more than rounding error"},
      {"does not have full rank", "is zero, or no more than rounding error"},
      {"has pivots that lu did not make", "names a row that is above its own, or beyond the matrix"}};
  const auto& [verdict, cause] = verdicts[finding % kinds];
  fail("lapack::%s: %s %s: pivot %ld %s.", caller.routine, name_of(caller).c_str(), verdict,
       static_cast<long>(finding / kinds), cause);
}

void require_room_for_solution(Caller caller, const Operand& a, const Operand& b) {
  if (b.rows != heddle::max(a.rows, a.columns))
    fail(
        "lapack::%s: %s is %ld x %ld, so B must have %ld rows, for the right-hand side and for the solution. It has "
        "%ld.",
        caller.routine, name_of(caller).c_str(), static_cast<long>(a.rows), static_cast<long>(a.columns),
        static_cast<long>(heddle::max(a.rows, a.columns)), static_cast<long>(b.rows));
}

void require_tall(Caller caller, const Operand& a) {
  if (a.rows < a.columns)
    fail("lapack::%s: %s is %ld x %ld, and may not be wider than it is tall. Use least_squares.", caller.routine,
         name_of(caller).c_str(), static_cast<long>(a.rows), static_cast<long>(a.columns));
}

void require_countable(Caller caller, const Operand& a) {
  if (heddle::max(a.rows, a.columns) > INT_MAX)
    fail("lapack::%s: %s is %ld x %ld, and neither side may exceed %d.", caller.routine, name_of(caller).c_str(),
         static_cast<long>(a.rows), static_cast<long>(a.columns), INT_MAX);
}

}  // namespace heddle::lapack::detail
