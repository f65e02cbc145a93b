// Checks a solver's operator and preconditioner, and erases their types.
#pragma once
#include <heddle/solvers/cycle.hpp>

#include <memory>

namespace heddle::solvers::detail {

void check_order(const char* method, const char* role, Index rows, Index columns, Index length);

/// An operator whose vectors are spread over several processes, as those of <heddle/distributed.hpp> are.
template <class Operator>
concept Distributed = requires(const Operator& a, std::span<Norm> numbers) { a.sum_over_processes(numbers); };

/// A matrix must fit x, and share no memory with it. Little is known of a callable.
template <class Operator, class X>
void check_operator(const char* method, [[maybe_unused]] const char* role, [[maybe_unused]] const Operator& a,
                    const X& x) {
  const auto length = static_cast<Index>(x.extent(0));
  if constexpr (sparse::AnyCsrMatrix<Operator>) {
    detail::check_order(method, role, a.rows(), a.columns(), length);
    operands::require_disjoint_from_sparse("solvers", method, {"x", x}, a);
  } else if constexpr (operands::MatrixView<Operator>) {
    detail::check_order(method, role, a.extents().extent(0), a.extents().extent(1), length);
    operands::Require(method, "solvers").disjoint({"x", x}, {role, a});
  } else if constexpr (operands::MatrixInput<Operator>) {
    detail::check_operator(method, role, a.view, x);
  } else if constexpr (requires { requires Operator::is_builtin; }) {
    detail::check_order(method, role, a.rows(), a.rows(), length);
  }
}

/// y = a * x, for a sparse or dense matrix or a callable.
template <class Queue, class Operator, class Vector>
void apply(const Queue& queue, const Operator& a, const Vector& x, const Vector& y) {
  if constexpr (std::is_same_v<Operator, None>) {
    heddle::deep_copy(queue, y, x);
  } else if constexpr (sparse::AnyCsrMatrix<Operator>) {
    sparse::spmv(queue, 1, a, x, 0, y);
  } else if constexpr (operands::MatrixInput<Operator>) {
    blas::gemv(queue, 1, a, x, 0, y);
  } else if constexpr (std::is_invocable_v<const Operator&, const Queue&, const Vector&, const Vector&>) {
    a(queue, x, y);
  } else {
    static_assert(
        std::is_invocable_v<const Operator&, const Vector&, const Vector&>,
        "An operator is a CsrMatrix, a view of rank 2, or a callable that takes (x, y) or (queue, x, y) and sets y.");
    // It launches on a queue of its own choosing.
    if (!(queue == Queue())) queue.fence();
    a(x, y);
    if (!(queue == Queue())) heddle::fence();
  }
}

/// The result refers to `queue` and to `a`.
template <class Value, class Queue, class Operator>
typename Cycle<Queue, Value>::Apply erase(const Queue& queue, const Operator& a) {
  using Vector = View<Value*, Queue>;
  constexpr bool has_same_elements = std::is_same_v<Value, operands::canonical<Value>> && requires {
    requires std::is_same_v<const typename Operator::value_type, const Value>;
  };
  if constexpr (has_same_elements && sparse::AnyCsrMatrix<Operator> &&
                requires { requires std::is_same_v<typename Operator::memory_space, typename Queue::memory_space>; }) {
    heddle::detail::require_on_device(queue, a.offsets(), a.indices(), a.values());
    const RowProducts<Value, Queue, typename Operator::offset_type, typename Operator::column_type> products(queue, a);
    return [&queue, products](const Vector& x, const Vector& y) {
      products.multiply("heddle::sparse::spmv", queue, x.data(), Store<Value>{y.data()});
    };
  } else if constexpr (has_same_elements &&
                       requires { requires std::is_same_v<typename Operator::impl_queue_type, Queue>; }) {
    a.impl_require_device(queue);
    const auto workspace = std::make_shared<const Workspace<Queue, Value>>(queue, a.impl_workspace_size());
    return [&queue, &a, workspace](const Vector& x, const Vector& y) {
      a.impl_apply(queue, x.data(), y.data(), workspace->data());
    };
  } else {
    return [&queue, &a](const Vector& x, const Vector& y) { detail::apply(queue, a, x, y); };
  }
}

template <class Queue, class Value, class Operator, class Preconditioner>
void set_operators(Cycle<Queue, Value>& cycle, const Operator& a, const Preconditioner& preconditioner) {
  cycle.multiply = detail::erase<Value>(cycle.queue, a);
  cycle.precondition = detail::erase<Value>(cycle.queue, preconditioner);
  cycle.is_diagonal = std::is_same_v<Preconditioner, None>;
  if constexpr (requires {
                  { preconditioner.impl_inverses() } -> std::same_as<const operands::canonical<Value>*>;
                }) {
    cycle.is_diagonal = true;
    cycle.inverse_diagonal = preconditioner.impl_inverses();
  }
}

}  // namespace heddle::solvers::detail
