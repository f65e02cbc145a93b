// Lowers a level-1 routine's alpha or beta.
#pragma once
#include <heddle/blas/detail/elementwise.hpp>
#include <heddle/operands/default_queue.hpp>

namespace heddle::blas::detail {

/// A number, a view of one, or a view with one for each column of `output`.
template <class T, class Queue, class Given>
class LoweredCoefficient {
 public:
  LoweredCoefficient(const Queue& /*queue*/, const Require& /*require*/, const char* /*name*/, const Given& number,
                     const Operand& /*output*/)
      : value_(static_cast<given_as<T>>(number)) {}

  Coefficient<T> get() const { return {value_}; }

 private:
  T value_;
};

template <class T, class Queue, AnyView V>
class LoweredCoefficient<T, Queue, V> {
  static_assert(V::rank <= 1, "A coefficient in a view has rank 0, or rank 1 with a number for each column.");
  static_assert(!std::is_integral_v<T> || std::is_integral_v<element_of<V>>,
                "An output of integers takes coefficients that are integers.");
  static constexpr bool converts = !std::is_same_v<element_of<V>, T>;

 public:
  LoweredCoefficient(const Queue& queue, const Require& require, const char* name, const V& view, const Operand& output)
      : view_(queue, name, view), converted_(queue, converts ? view_.rows : 0) {
    require.fit(view_, output, view_.rows == 1 || view_.rows == output.columns);
    require.disjoint(output, view_);
    if constexpr (converts) {
      const auto copy = Matrix<T>::packed(converted_.data(), view_.rows);
      detail::assign(detail::lower(queue), copy, view_.input());
      numbers_ = copy.input();
    } else {
      numbers_ = view_.input();
    }
  }

  Coefficient<T> get() const {
    if (runs_on_host<Queue> && numbers_.rows == 1) return {numbers_(0)};
    return {T(), {numbers_.data, 1, numbers_.rows, 0, numbers_.rows == 1 ? 0 : numbers_.row_stride}};
  }

 private:
  Lowered<Queue, V> view_;
  Workspace<Queue, T> converted_;
  Matrix<const T> numbers_;
};

}  // namespace heddle::blas::detail
