// What the vector routines do to one element, whether a queue, a team or one thread runs them.
#pragma once
#include <KokkosKernels_ArithTraits.hpp>

namespace KokkosBlas::Impl {

using KokkosKernels::ArithTraits;

/// With a factor of zero, x is not read.
template <class Factor, class X>
HEDDLE_FORCEINLINE_FUNCTION auto scaled(const Factor& factor, const X& x) {
  using Product = decltype(factor * x);
  return factor == Factor() ? Product() : factor * x;
}

// A step writes `out` from an element of each of two inputs. A routine with one input passes it twice.

struct Absolute {
  template <class Out, class X>
  HEDDLE_FUNCTION void operator()(Out& out, const X& x, const X& /*again*/) const {
    out = static_cast<Out>(ArithTraits<X>::abs(x));
  }
};

struct Reciprocal {
  template <class Out, class X>
  HEDDLE_FUNCTION void operator()(Out& out, const X& x, const X& /*again*/) const {
    out = static_cast<Out>(Out(1) / x);
  }
};

/// out = alpha * x + beta * y + gamma * out.
template <class Alpha, class Beta, class Gamma>
struct Update {
  Alpha alpha;
  Beta beta;
  Gamma gamma;

  template <class Out, class X, class Y>
  HEDDLE_FUNCTION void operator()(Out& out, const X& x, const Y& y) const {
    out = static_cast<Out>(Impl::scaled(alpha, x) + Impl::scaled(beta, y) + Impl::scaled(gamma, out));
  }
};

/// out = alpha * weight * x + gamma * out.
template <class Alpha, class Gamma>
struct Multiply {
  Alpha alpha;
  Gamma gamma;

  template <class Out, class X, class Weight>
  HEDDLE_FUNCTION void operator()(Out& out, const X& x, const Weight& weight) const {
    using Product = decltype(alpha * weight * x);
    out = static_cast<Out>((alpha == Alpha() ? Product() : alpha * weight * x) + Impl::scaled(gamma, out));
  }
};

// A reduction starts from zero, joins a term for each element, and finishes the total.

struct Sum {
  template <class X>
  HEDDLE_FUNCTION static X term(const X& x, const X& /*again*/) {
    return x;
  }
  template <class T>
  HEDDLE_FUNCTION static void join(T& total, const T& part) {
    total += part;
  }
  template <class T>
  HEDDLE_FUNCTION static void finish(T& /*total*/) {}
};

struct SumOfMagnitudes : Sum {
  template <class X>
  HEDDLE_FUNCTION static auto term(const X& x, const X& /*again*/) {
    return ArithTraits<X>::abs(x);
  }
};

/// It is NaN if any element is.
struct GreatestMagnitude : SumOfMagnitudes {
  template <class T>
  HEDDLE_FUNCTION static void join(T& total, const T& part) {
    if (part > total || ArithTraits<T>::isNan(part)) total = part;
  }
};

struct SumOfSquares : Sum {
  template <class X>
  HEDDLE_FUNCTION static auto term(const X& x, const X& /*again*/) {
    return ArithTraits<X>::real(ArithTraits<X>::conj(x) * x);
  }
};

struct SumOfWeightedSquares : Sum {
  template <class X, class Weight>
  HEDDLE_FUNCTION static auto term(const X& x, const Weight& weight) {
    const auto ratio = ArithTraits<X>::abs(x) / ArithTraits<Weight>::abs(weight);
    return ratio * ratio;
  }
};

template <class Reduction>
struct RootOf : Reduction {
  template <class T>
  HEDDLE_FUNCTION static void finish(T& total) {
    total = ArithTraits<T>::sqrt(total);
  }
};

}  // namespace KokkosBlas::Impl
