// Checks and lowers the operands that the factorisations and solves have in common.
#pragma once
#include <heddle/lapack/kernels.hpp>
#include <heddle/operands/default_queue.hpp>

namespace heddle::lapack::detail {

/// A call's matrix, with what is needed to check the other operands against it.
template <class Queue, class V>
class LoweredMatrix : public Lowered<Queue, V> {
 public:
  using T = element_of<V>;
  using Run = Kernels<std::remove_cvref_t<decltype(operands::lower(std::declval<const Queue&>()))>, T>;

  template <class Given>
  LoweredMatrix(const char* routine, const Queue& queue, const Given& given)
      : Lowered<Queue, V>(queue, "A", given), require(routine, "lapack"), caller{routine, this->label} {
    detail::require_countable(caller, *this);
  }

  /// For a right-hand side, which has a row for each of the matrix's.
  template <class B>
  void require_fit(const Lowered<Queue, B>& b) const {
    require.fit(*this, b, this->rows == b.rows);
    require_alike(b);
  }
  /// For the pivots or the reflectors' factors.
  void require_one_for_each_step(const Operand& steps) const {
    require.length(steps, heddle::min(this->rows, this->columns));
    require.disjoint(steps, *this);
  }
  template <class B>
  void require_alike(const Lowered<Queue, B>& other) const {
    static_assert(std::is_same_v<element_of<B>, T>, "A lapack call's matrices have one element type.");
    require.disjoint(other, *this);
  }

  Require require;
  Caller caller;
};

template <class Queue, class Given>
LoweredMatrix(const char*, const Queue&, const Given&) -> LoweredMatrix<Queue, view_of<Given>>;

/// The pivots as adjacent ints, which is most often what they are.
template <class Queue, class V>
class LoweredPivots {
  static_assert(std::is_integral_v<value_of<V>> && sizeof(value_of<V>) >= sizeof(int),
                "The pivots are a view of int, or of a wider integer.");
  using Packed = View<int*, Queue, MemoryUnmanaged>;

 public:
  LoweredPivots(const Queue& queue, const V& view)
      : queue_(queue), view_(view), copy_(queue, is_direct() ? 0 : view.size()) {
    heddle::detail::require_on_device(queue, view);
  }

  int* data() const {
    return is_direct() ? reinterpret_cast<int*>(const_cast<value_of<V>*>(view_.data())) : copy_.data();
  }
  void read() const {
    if (!is_direct()) heddle::deep_copy(queue_, Packed(copy_.data(), view_.size()), view_);
  }
  void write_back() const {
    if (is_direct()) return;
    heddle::deep_copy(queue_, view_, Packed(copy_.data(), view_.size()));
    queue_.fence();
  }

 private:
  bool is_direct() const {
    return std::is_same_v<value_of<V>, int> && heddle::detail::reaches<Queue, typename V::memory_space> &&
           view_.span_is_contiguous();
  }

  const Queue& queue_;
  const V& view_;
  Workspace<Queue, int> copy_;
};

/// Copies an output back to its view, even if the factorisation throws, as the factors are then complete.
template <class Work, class... Outputs>
void then_write_back(const Work& work, const Outputs&... outputs) {
  try {
    work();
  } catch (const Error&) {
    (outputs.write_back(), ...);
    throw;
  }
  (outputs.write_back(), ...);
}

template <class Queue, class A, class Pivots, class B>
void checked_lu_solve(const char* routine, bool is_adjoint, const Queue& queue, const A& a, const Pivots& pivots,
                      const B& b) {
  const LoweredMatrix factors(routine, queue, a);
  const Lowered result(queue, "B", b);
  factors.require.square(factors);
  factors.require_fit(result);
  factors.require_one_for_each_step({"the pivots", pivots});
  const LoweredPivots rows(queue, pivots);
  rows.read();
  decltype(factors)::Run::lu_solve(factors.caller, operands::lower(queue), factors.input(), rows.data(),
                                   result.output(), is_adjoint);
  result.write_back();
}

/// Calls `run(matrix, factors, b)` with the three lowered.
template <class Queue, class A, class Tau, class B, class Run>
void with_reflectors(const char* routine, const Queue& queue, const A& a, const Tau& tau, const B& b, const Run& run) {
  const LoweredMatrix factors(routine, queue, a);
  const Lowered scales(queue, "tau", tau);
  const Lowered result(queue, "B", b);
  factors.require_fit(result);
  factors.require_alike(scales);
  factors.require_one_for_each_step(scales);
  factors.require.disjoint(result, scales);
  run(factors, scales.input(), result.output());
  result.write_back();
}

template <class Queue, class A, class Tau, class B>
void checked_apply_q(const char* routine, bool is_adjoint, const Queue& queue, const A& a, const Tau& tau, const B& b) {
  detail::with_reflectors(routine, queue, a, tau, b, [&]<class M>(const M& factors, auto scales, auto result) {
    M::Run::apply_q(operands::lower(queue), factors.input(), scales, result, is_adjoint);
  });
}

}  // namespace heddle::lapack::detail
