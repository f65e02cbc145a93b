// Turns a call's views and queue into what the kernels take.
#pragma once
#include <heddle/blas/detail/checks.hpp>
#include <heddle/blas/detail/matrix.hpp>
#include <heddle/core.hpp>

namespace heddle::blas::detail {

template <class T>
struct ViewOf : std::type_identity<T> {};
template <class V>
struct ViewOf<Adjusted<V>> : std::type_identity<V> {};
template <class T>
using view_of = typename ViewOf<T>::type;

template <class T>
concept VectorView = AnyView<T> && T::extents_type::rank == 1;
template <class T>
concept MatrixView = AnyView<T> && T::extents_type::rank == 2;
/// A matrix view, or one that is `Adjusted`.
template <class T>
concept MatrixInput = MatrixView<view_of<T>>;
/// One vector, or several as the columns of a matrix.
template <class T>
concept Vectors = VectorView<T> || MatrixView<T>;

template <class V>
using value_of = typename view_of<V>::non_const_value_type;
template <class V>
using element_of = canonical<value_of<V>>;
/// The type of alpha and beta, given the output.
template <class V>
using scalar_of = widened<value_of<V>>;

/// A coefficient for an output of integers, which refuses a number with a fraction.
template <class T>
class Whole {
 public:
  template <class Number>
    requires std::is_constructible_v<T, Number>
  Whole(const Number& number) {
    if constexpr (std::is_floating_point_v<widened<Number>>)
      value_ = static_cast<T>(detail::whole_coefficient(number));
    else
      value_ = static_cast<T>(number);
  }
  operator T() const { return value_; }

 private:
  T value_;
};

/// How a call takes a coefficient that is to be a T.
template <class T>
using given_as = std::conditional_t<std::is_integral_v<T>, Whole<T>, T>;
template <class V>
using coefficient_of = given_as<scalar_of<V>>;

/// Every CPU back end shares one set of kernels.
template <class Queue>
decltype(auto) lower(const Queue& queue) {
  if constexpr (host::Forks<Queue>)
    return host::AnyQueue(queue);
  else
    return queue;
}

/// A view as a Matrix. One that cannot be addressed so is packed into a copy, which `write_back` unpacks.
template <class Queue, class V>
class Lowered : public Operand {
  static_assert(SpaceAccessibility<Queue, typename V::memory_space>::accessible,
                "Every operand of a BLAS call must be in memory that its queue can reach.");
  using Value = value_of<V>;
  using T = canonical<Value>;
  static constexpr bool has_strides = StridedMapping<typename V::mapping_type>;
  static constexpr bool may_copy = !has_strides || alignof(T) > alignof(Value);
  using Copy = View<typename V::non_const_data_type, LayoutLeft, Queue>;

 public:
  Lowered(const Queue& queue, const char* name, const V& view)
      : Operand(name, view),
        queue_(queue),
        view_(view),
        matrix_{reinterpret_cast<T*>(const_cast<Value*>(view.data())), rows, columns, strides[0], strides[1]} {
    heddle::detail::refuse_recording("a routine that returns its result", "Give it a view for the result.");
    if (data == nullptr && rows != 0 && columns != 0) detail::fail_unallocated(*this);
    if constexpr (may_copy) {
      if (has_strides && reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0) return;
      copy_ = Copy(heddle::view_alloc(queue, WithoutInitializing, view.label()), LayoutLeft(rows, columns));
      heddle::deep_copy(queue, copy_, view);
      matrix_ = Matrix<T>::packed(reinterpret_cast<T*>(copy_.data()), rows, columns);
    }
  }
  Lowered(const Queue& queue, const char* name, const Adjusted<V>& given) : Lowered(queue, name, given.view) {
    matrix_ = (given.is_transposed ? matrix_.transposed() : matrix_).conjugated(given.is_conjugated);
    rows = matrix_.rows;
    columns = matrix_.columns;
  }

  Matrix<const T> input() const { return matrix_.input(); }
  Matrix<T> output() const {
    static_assert(!std::is_const_v<typename V::value_type>, "A BLAS call cannot write to a view of const.");
    detail::require_distinct_elements(*this);
    return matrix_;
  }
  void write_back() const {
    if constexpr (may_copy)
      if (copy_.is_allocated()) heddle::deep_copy(queue_, view_, copy_);
  }

 private:
  const Queue& queue_;
  const V& view_;
  Matrix<T> matrix_;
  std::conditional_t<may_copy, Copy, std::nullptr_t> copy_{};
};

/// Has `compute` fill `result`. One that the queue cannot reach is copied to, and has arrived on return.
template <class Queue, class R, class Compute>
void compute_into(const Queue& queue, const R& result, const Compute& compute) {
  if constexpr (SpaceAccessibility<Queue, typename R::memory_space>::accessible) {
    const Lowered lowered(queue, "the result", result);
    compute(lowered);
    lowered.write_back();
  } else {
    const View<typename R::non_const_data_type, Queue> near(
        heddle::view_alloc(queue, WithoutInitializing, result.label()), typename Queue::array_layout(result.extent(0)));
    detail::compute_into(queue, near, compute);
    heddle::deep_copy(queue, result, near);
    queue.fence();
  }
}

template <class Queue, class Argument>
constexpr bool reaches_if_view() {
  if constexpr (AnyView<view_of<Argument>>)
    return SpaceAccessibility<Queue, typename view_of<Argument>::memory_space>::accessible;
  else
    return true;
}

/// The queue of the first view whose queue reaches them all, a device's if there is one. Failing that a device's, as
/// a result may be on the host, and failing that the first view's.
template <class... Arguments>
struct DefaultQueue {
  template <class T>
  static constexpr int merit() {
    if constexpr (AnyView<view_of<T>>) {
      using Queue = typename view_of<T>::execution_space;
      return 1 + (runs_on_host<Queue> ? 0 : 1) + ((reaches_if_view<Queue, Arguments>() && ...) ? 2 : 0);
    } else {
      return 0;
    }
  }
  template <class T>
  struct IsBest : std::bool_constant<merit<T>() != 0 && ((merit<T>() >= merit<Arguments>()) && ...)> {};
};

template <class... Arguments>
using default_queue = typename view_of<
    heddle::detail::find_first<DefaultQueue<Arguments...>::template IsBest, void, Arguments...>>::execution_space;

}  // namespace heddle::blas::detail

/// Lets a routine that takes a queue first be called without one.
#define HEDDLE_ON_DEFAULT_QUEUE(routine)                                                                     \
  template <class First, class... Rest, class Queue = ::heddle::blas::detail::default_queue<First, Rest...>> \
    requires(!::heddle::ExecutionSpace<First>)                                                               \
  auto routine(const First& first, const Rest&... rest) {                                                    \
    return (routine)(Queue(), first, rest...);                                                               \
  }
