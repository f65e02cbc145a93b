// The solvers' checks and messages.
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

void detail::check_together(const char* method, const std::function<void(std::span<Norm>)>& add_up,
                            const std::function<void()>& check) {
  Norm failures = 0;
  try {
    check();
  } catch (const Error&) {
    failures = 1;
    if (add_up) add_up({&failures, 1});
    throw;
  }
  if (add_up) add_up({&failures, 1});
  if (failures != 0) fail("solvers::%s: another process was given operands that do not fit, and says why.", method);
}

int detail::iterations_ahead(Index steps, double norm, double goal, Index budget) {
  // A run starts from a norm below two.
  const double left = norm < 2 ? static_cast<double>(steps) * std::log(norm / goal) / std::log(2 / norm) : HUGE_VAL;
  const Index most = std::min({steps, budget - steps, Index{most_iterations_ahead}});
  return static_cast<int>(std::fmax(std::fmin(left / 2, static_cast<double>(most)), 1));
}

void detail::fail_pivot(const char* name, Index row, bool must_be_positive) {
  fail("%s: the pivot in row %" PRId64
       ", counted from 0, is %szero or not finite. A shift of the diagonal, such as 0.1, may mend that.",
       name, row, must_be_positive ? "negative, " : "");
}

void detail::check_near_null_space(Index rows, Index unknowns_per_node, Index vector_rows, Index vectors) {
  if (unknowns_per_node < 1 || rows % unknowns_per_node != 0)
    fail("solvers::Multigrid: %" PRId64 " rows cannot be nodes of %" PRId64 " unknowns each.", rows, unknowns_per_node);
  if (vector_rows != rows || vectors < 1)
    fail("solvers::Multigrid: the near-null space is %" PRId64 " x %" PRId64 ". It needs %" PRId64
         " rows, and a column for each vector.",
         vector_rows, vectors, rows);
}

void detail::fail_not_finite(const char* name, const char* what, Index row) {
  fail("%s: row %" PRId64 " of %s, counted from 0, holds NaN or an infinity.", name, row, what);
}

void detail::fail_other_order(Index order, Index given) {
  fail("solvers::Multigrid: it was made for %" PRId64 " rows, and update was given %" PRId64 ".", order, given);
}

void detail::fail_block(Index first_row, Index last_row, batched::Status status) {
  fail("solvers::BlockJacobi: the block of rows %" PRId64 " to %" PRId64 ", counted from 0, is %s.", first_row,
       last_row, status == batched::Status::singular ? "singular" : "not finite");
}

}  // namespace heddle::solvers
