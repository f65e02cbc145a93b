// Turns a call's views and queue into what the kernels take.
#pragma once
#include <heddle/core.hpp>
#include <heddle/operands/checks.hpp>
#include <heddle/operands/matrix.hpp>

namespace heddle::operands {

/// A view, with flags that say how to read it.
template <class T>
concept AdjustedView = requires(const T& given) {
  given.view.data();
  given.is_transposed;
  given.is_conjugated;
};

template <class T>
struct ViewOf : std::type_identity<T> {};
template <AdjustedView T>
struct ViewOf<T> : std::type_identity<decltype(T::view)> {};
template <class T>
using view_of = typename ViewOf<T>::type;

template <class T>
concept VectorView = AnyView<T> && T::extents_type::rank == 1;
template <class T>
concept MatrixView = AnyView<T> && T::extents_type::rank == 2;
/// A matrix view, or one that is adjusted.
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
      value_ = static_cast<T>(operands::whole_coefficient(number));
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
    heddle::detail::require_on_device(queue, view);
    if (data == nullptr && rows != 0 && columns != 0) operands::fail_unallocated(*this);
    if constexpr (may_copy) {
      if (has_strides && reinterpret_cast<std::uintptr_t>(data) % alignof(T) == 0) return;
      copy_ = Copy(heddle::view_alloc(queue, WithoutInitializing, view.label()), LayoutLeft(rows, columns));
      heddle::deep_copy(queue, copy_, view);
      matrix_ = Matrix<T>::packed(reinterpret_cast<T*>(copy_.data()), rows, columns);
    }
  }
  template <AdjustedView Given>
  Lowered(const Queue& queue, const char* name, const Given& given) : Lowered(queue, name, given.view) {
    matrix_ = (given.is_transposed ? matrix_.transposed() : matrix_).conjugated(given.is_conjugated);
    rows = matrix_.rows;
    columns = matrix_.columns;
  }

  Matrix<const T> input() const { return matrix_.input(); }
  Matrix<T> output() const {
    static_assert(!std::is_const_v<typename V::value_type>, "A BLAS call cannot write to a view of const.");
    operands::require_distinct_elements(*this);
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

template <class Queue, class Given>
Lowered(const Queue&, const char*, const Given&) -> Lowered<Queue, view_of<Given>>;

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
    operands::compute_into(queue, near, compute);
    heddle::deep_copy(queue, result, near);
    queue.fence();
  }
}

/// The range of a view's indices. Also checks that the queue can reach every operand.
template <class Queue, class V, class... Others>
RangePolicy<Queue> indices_of(const Queue& queue, const V& view, const Others&... others) {
  static_assert((heddle::detail::reaches<Queue, typename V::memory_space> && ... &&
                 heddle::detail::reaches<Queue, typename Others::memory_space>),
                "Every view given to an algorithm must be in memory that its queue can reach.");
  heddle::detail::require_on_device(queue, view, others...);
  return {queue, 0, view.extent(0)};
}

/// Reads an integer or an enumerator for a message, and waits.
template <class Queue, class V>
long long element_at(const Queue& queue, const V& view, Index i) {
  typename V::non_const_value_type value{};
  heddle::deep_copy(queue, value, heddle::subview(view, i));
  queue.fence();
  return static_cast<long long>(value);
}

}  // namespace heddle::operands
