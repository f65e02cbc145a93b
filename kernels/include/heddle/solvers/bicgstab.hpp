// The stabilised biconjugate gradient method, preconditioned on the right.
#pragma once
#include <heddle/solvers/cycle.hpp>

namespace heddle::solvers::detail {

template <class T>
struct BicgstabSteps {
  /// The shadow residual and the first direction are both r.
  struct Start {
    const T* r;
    T *shadow, *p;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& /*now*/, Index i, Sums<T>& sums) const {
      sums.add_square(shadow[i] = p[i] = r[i]);
    }
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) { progress.rho = T(sums.squares); }
  };

  struct Project {
    const T *shadow, *v;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& /*now*/, Index i, Sums<T>& sums) const {
      sums.add_product(shadow[i], v[i]);
    }
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) {
      if (progress.accepts(sums.product)) progress.alpha = progress.rho / sums.product;
    }
  };

  struct Advance {
    const T *z, *v;
    T *r, *d;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i) const {
      d[i] += now.alpha * z[i];
      r[i] -= now.alpha * v[i];
    }
  };

  /// Alpha is about one over the operator's size, and so keeps the squares of t in range.
  struct Minimise {
    const T *t, *r;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i, Sums<T>& sums) const {
      const T scaled = now.alpha * t[i];
      sums.add_product(scaled, r[i]);
      sums.add_square(scaled);
    }
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) {
      progress.omega = sums.squares == 0 ? T() : sums.product / sums.squares * progress.alpha;
    }
  };

  struct Stabilise {
    const T *z, *t, *shadow;
    T *r, *d;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i, Sums<T>& sums) const {
      const T solution = d[i] + now.omega * z[i], residual = r[i] - now.omega * t[i];
      sums.add_square(residual);
      sums.add_product(shadow[i], residual);
      d[i] = solution;
      r[i] = residual;
    }
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) {
      progress.count(heddle::sqrt(sums.squares));
      if (!progress.accepts(progress.omega) || !progress.accepts(sums.product)) return;
      progress.beta = sums.product / progress.rho * (progress.alpha / progress.omega);
      progress.rho = sums.product;
    }
  };

  struct Turn {
    const T *r, *v;
    T* p;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i) const {
      p[i] = r[i] + now.beta * (p[i] - now.omega * v[i]);
    }
  };
};

template <class Queue, class Value>
struct Bicgstab {
  using C = Cycle<Queue, Value>;
  /// A new shadow residual usually gets past a breakdown.
  static constexpr bool recovers = true;

  C& cycle;
  typename C::Vector shadow = cycle.make_vector("shadow");
  typename C::Vector p = cycle.make_vector("direction");
  typename C::Vector v = cycle.make_vector("image of direction");
  typename C::Vector z = cycle.make_vector("preconditioned");
  typename C::Vector t = cycle.make_vector("image of residual");

  Failure run();
};

template <class Queue, class Value>
Failure Bicgstab<Queue, Value>::run() {
  using Steps = BicgstabSteps<typename C::T>;
  constexpr std::string_view label = "heddle::solvers::bicgstab";
  typename C::T *const r = C::data(cycle.r), *const d = C::data(cycle.d);
  const auto iteration = [&](Index step) {
    if (step == 0)
      cycle.reduce(label, typename Steps::Start{r, C::data(shadow), C::data(p)});
    else
      cycle.update(label, typename Steps::Turn{r, C::data(v), C::data(p)});
    cycle.precondition(p, z);
    cycle.multiply(z, v);
    cycle.reduce(label, typename Steps::Project{C::data(shadow), C::data(v)});
    cycle.update(label, typename Steps::Advance{C::data(z), C::data(v), r, d});
    cycle.precondition(cycle.r, z);
    cycle.multiply(z, t);
    cycle.reduce(label, typename Steps::Minimise{C::data(t), r});
    cycle.reduce(label, typename Steps::Stabilise{C::data(z), C::data(t), C::data(shadow), r, d});
  };
  return cycle.iterate(INT64_MAX, iteration).failure;
}

}  // namespace heddle::solvers::detail
