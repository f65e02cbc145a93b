// What the preconditioners that work on plain vectors have in common.
#pragma once
#include <heddle/solvers/row_products.hpp>
#include <heddle/sparse/triangular.hpp>

namespace heddle::solvers::detail {

/// A preconditioner is made on its square matrix's device, after all earlier work.
template <class Space, class M>
Space queue_to_prepare(const char* name, const M& a) {
  sparse::lowered::require_square(name, a.rows(), a.columns());
  const auto queue = heddle::detail::queue_at<Space>(a.offsets().data());
  heddle::detail::require_on_device(queue, a.values(), a.indices());
  heddle::fence();
  return queue;
}

/// `Self` has `impl_workspace_size()` and `impl_apply(queue, x, y, workspace)`.
template <class Self, class T, class Space>
class Preconditioner {
  static_assert(!std::is_integral_v<T>, "A preconditioner needs a matrix of floating-point or complex elements.");

 public:
  using value_type = T;
  using impl_queue_type = Space;
  static constexpr bool is_builtin = true;

  /// The order of the matrix.
  Index rows() const { return rows_; }

  /// Sets y, which may not overlap x, to the approximate inverse times x. It does not wait.
  template <ExecutionSpace Queue, operands::VectorView X, operands::VectorView Y>
  void operator()(const Queue& queue, const X& x, const Y& y) const {
    if constexpr (std::is_same_v<Queue, Space>) {
      impl_require_device(queue);
      const Self& self = static_cast<const Self&>(*this);
      const Workspace<Space, T> workspace(queue, self.impl_workspace_size());
      sparse::lowered::with_plain_vectors<T>(
          operands::Require(name_ + std::string_view("solvers::").size(), "solvers"), queue, rows_, x, y, false,
          [&](const T* from, T* to) { self.impl_apply(queue, from, to, workspace.data()); });
    } else {
      queue.fence();
      (*this)(queue_, x, y);
      queue_.fence();
    }
  }

  void impl_require_device([[maybe_unused]] const Space& queue) const {
    if constexpr (heddle::detail::HasDevices<Space>)
      if (queue.device_id() != queue_.device_id())
        heddle::detail::fail_other_device(name_, queue_.device_id(), queue.device_id());
  }

 protected:
  template <class M>
  Preconditioner(const char* name, const M& a)
      : name_(name), rows_(a.rows()), queue_(detail::queue_to_prepare<Space>(name, a)) {}

  const char* name_;
  Index rows_;
  Space queue_;
};

}  // namespace heddle::solvers::detail
