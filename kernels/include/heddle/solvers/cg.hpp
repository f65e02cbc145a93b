// Conjugate gradients. With a diagonal preconditioner, an iteration is a product and three passes over the vectors.
#pragma once
#include <heddle/solvers/cycle.hpp>

namespace heddle::solvers::detail {

template <class T>
struct CgSteps {
  using Real = operands::real_of<T>;

  /// In a definite problem neither r.z nor p.Ap ever changes sign.
  HEDDLE_FUNCTION static bool renew(Progress<T>& progress, T& held, const T& product) {
    const Real before = operands::real_part(held), now = operands::real_part(product);
    held = T(now);
    if (progress.accepts(held) && before != 0 && (before < 0) != (now < 0)) progress.give_up(Failure::breakdown);
    return !progress.is_over;
  }

  struct Weigh {
    const T *r, *z;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& /*now*/, Index i, Sums<T>& sums) const {
      sums.add_product(r[i], z[i]);
    }
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) {
      const T previous = progress.rho;
      if (renew(progress, progress.rho, sums.product)) progress.beta = previous == T() ? T() : progress.rho / previous;
    }
  };

  struct Turn {
    const T* z;
    T* p;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i) const {
      p[i] = z[i] + operands::real_part(now.beta) * p[i];
    }
  };

  /// Omega holds the curvature.
  struct Measure : Weigh {
    HEDDLE_FUNCTION static void conclude(Progress<T>& progress, const Sums<T>& sums) {
      if (renew(progress, progress.omega, sums.product)) progress.alpha = progress.rho / progress.omega;
    }
  };

  /// With a diagonal preconditioner, w goes on from Ap to z.
  struct Advance {
    const T* p;
    T *w, *r, *d;
    bool is_diagonal;
    const T* inverses;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& now, Index i, Sums<T>& sums) const {
      const Real alpha = operands::real_part(now.alpha);
      const T solution = d[i] + alpha * p[i], residual = r[i] - alpha * w[i];
      const T z = inverses == nullptr ? residual : inverses[i] * residual;
      d[i] = solution;
      r[i] = residual;
      if (is_diagonal) w[i] = z;
      sums.add_square(residual);
      sums.add_product(residual, z);
    }
    HEDDLE_FUNCTION void conclude(Progress<T>& progress, const Sums<T>& sums) const {
      progress.count(heddle::sqrt(sums.squares));
      if (is_diagonal && !progress.is_over) Weigh::conclude(progress, sums);
    }
  };
};

template <class Queue, class Value>
struct Cg {
  using C = Cycle<Queue, Value>;
  static constexpr bool recovers = false;

  C& cycle;
  typename C::Vector p = cycle.make_vector("direction");
  typename C::Vector w = cycle.make_vector("work");

  Failure run();
};

template <class Queue, class Value>
Failure Cg<Queue, Value>::run() {
  using Steps = CgSteps<typename C::T>;
  constexpr std::string_view label = "heddle::solvers::cg";
  const auto iteration = [&](Index step) {
    if (step == 0 || !cycle.is_diagonal) {
      cycle.precondition(cycle.r, w);
      cycle.reduce(label, typename Steps::Weigh{C::data(cycle.r), C::data(w)});
    }
    cycle.update(label, typename Steps::Turn{C::data(w), C::data(p)});
    cycle.multiply(p, w);
    cycle.reduce(label, typename Steps::Measure{{C::data(p), C::data(w)}});
    cycle.reduce(label, typename Steps::Advance{C::data(p), C::data(w), C::data(cycle.r), C::data(cycle.d),
                                                cycle.is_diagonal, cycle.inverse_diagonal});
  };
  return cycle.iterate(INT64_MAX, iteration).failure;
}

}  // namespace heddle::solvers::detail
