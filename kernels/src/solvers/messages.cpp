// The solvers' messages.
#include <heddle/solvers.hpp>

#include <cinttypes>

namespace heddle::solvers {

using heddle::detail::fail;

const char* name_of(Stop stop) {
  constexpr const char* names[] = {"converged", "reached the iteration limit", "broke down", "stagnated",
                                   "met a value that is not finite"};
  return names[static_cast<int>(stop)];
}

void detail::check_options(const char* method, const Options& options) {
  if (!(options.tolerance >= 0) || options.most_iterations < 0 || options.restart < 1)
    fail("solvers::%s: tolerance (%g) and most_iterations (%" PRId64
         ") must be at least 0, and restart (%d) at least 1.",
         method, options.tolerance, options.most_iterations, options.restart);
}

double detail::relative_residual(Norm norm, Norm b_norm) { return norm == 0 ? 0 : static_cast<double>(norm / b_norm); }

void detail::check_order(const char* method, const char* role, Index rows, Index columns, Index length) {
  if (rows != length || columns != length)
    fail("solvers::%s: the shapes do not fit. x has length %" PRId64 ", and %s is %" PRId64 " x %" PRId64 ".", method,
         length, role, rows, columns);
}

void detail::require_square(const char* name, Index rows, Index columns) {
  if (rows != columns)
    fail("solvers::%s: the matrix is %" PRId64 " x %" PRId64 ", and must be square.", name, rows, columns);
}

void detail::fail_diagonal(Index row) {
  fail("solvers::Jacobi: the diagonal in row %" PRId64
       ", counted from 0, is zero or not finite, so it cannot be divided by.",
       row);
}

void detail::fail_block(Index first_row, Index last_row, batched::Status status) {
  fail("solvers::BlockJacobi: the block of rows %" PRId64 " to %" PRId64 ", counted from 0, is %s.", first_row,
       last_row, status == batched::Status::singular ? "singular" : "not finite");
}

}  // namespace heddle::solvers
