// GMRES, preconditioned on the right, so that what it minimises is the true residual. It orthogonalises by classical
// Gram-Schmidt, twice, which is as sound as the modified form and reads the basis in four sweeps.
#pragma once
#include <heddle/solvers/cycle.hpp>

namespace heddle::solvers::detail {

template <class T>
struct GmresSteps {
  using Real = operands::real_of<T>;

  struct Normalise {
    const Real* length;
    T *w, *direction;

    HEDDLE_FORCEINLINE_FUNCTION void operator()(const Scalars<T>& /*now*/, Index i) const {
      direction[i] = w[i] = w[i] / *length;
    }
  };

  struct Start {
    const Real* length;
    T* goal;

    HEDDLE_FUNCTION void conclude(Progress<T>& /*progress*/, const Sums<T>& /*unused*/) const { goal[0] = T(*length); }
  };

  /// Adds a column to the Hessenberg matrix, which is rotated to a triangle as it grows.
  struct Rotate {
    const Real* length;
    const T *first_weights, *second_weights;
    T *column, *goal;
    blas::Rotation<T>* rotations;

    HEDDLE_FUNCTION void conclude(Progress<T>& progress, const Sums<T>& /*unused*/) const {
      const Index last = progress.steps;
      T carried = first_weights[0] + second_weights[0];
      Real size = *length + operands::magnitude(carried);
      for (Index i = 0; i < last; ++i) {
        T next = first_weights[i + 1] + second_weights[i + 1];
        size = heddle::max(size, operands::magnitude(next));
        turn(rotations[i], carried, next);
        column[i] = carried;
        carried = next;
      }
      const blas::Rotation<T> rotation = rotations[last] = blas::rotg(carried, T(*length));
      // A direction that adds nothing but rounding errors means that the operator is singular.
      if (abs(rotation.r) <= epsilon_v<Real> * size && operands::is_finite(size)) progress.give_up(Failure::breakdown);
      if (!progress.accepts(rotation.r)) return;
      column[last] = rotation.r;
      goal[last + 1] = T();
      turn(rotation, goal[last], goal[last + 1]);
      progress.count(abs(goal[last + 1]));
    }

    HEDDLE_FUNCTION static void turn(const blas::Rotation<T>& by, T& x, T& y) {
      const T first = x;
      x = by.c * first + by.s * y;
      y = by.c * y - operands::conjugate_if(true, by.s) * first;
    }
  };
};

template <class Queue, class Value>
struct Gmres {
  using C = Cycle<Queue, Value>;
  using T = typename C::T;
  static constexpr bool recovers = true;

  C& cycle;
  Index most = heddle::min<Index>({cycle.options.restart, cycle.options.most_iterations,
                                   static_cast<Index>(cycle.sum_over_processes(static_cast<Norm>(cycle.r.size())))});
  View<Value**, LayoutLeft, Queue> basis{heddle::view_alloc(cycle.queue, "basis"), cycle.r.extent(0), most};
  typename C::Vector w = cycle.make_vector("work");
  typename C::Vector z = cycle.make_vector("preconditioned");
  View<typename C::Real, Queue> length{heddle::view_alloc(cycle.queue, "length")};
  /// A column for each pass of Gram-Schmidt, and then the triangle's right-hand side.
  View<T**, LayoutLeft, Queue> columns{heddle::view_alloc(cycle.queue, "weights"), most + 1, 3};
  View<T**, LayoutLeft, Queue> triangle{heddle::view_alloc(cycle.queue, "triangle"), most, most};
  Workspace<Queue, blas::Rotation<T>> rotations{cycle.queue, most};

  Failure run();

  void measure_w() const {
    if (!cycle.add_up) return blas::nrm2(cycle.queue, w, length);
    heddle::deep_copy(cycle.queue, length,
                      static_cast<typename C::Real>(cycle.norm_over_processes(blas::nrm2(cycle.queue, w))));
  }
};

template <class Queue, class Value>
Failure Gmres<Queue, Value>::run() {
  using Steps = GmresSteps<T>;
  constexpr std::string_view label = "heddle::solvers::gmres";
  const Queue& queue = cycle.queue;
  T* const goal = columns.data() + 2 * columns.stride(1);
  const auto iteration = [&](Index step) {
    if (step == 0) {
      blas::copy(queue, cycle.r, w);
      measure_w();
      cycle.conclude(label, typename Steps::Start{length.data(), goal});
    }
    cycle.update(label,
                 typename Steps::Normalise{length.data(), C::data(w), C::data(heddle::subview(basis, ALL, step))});
    cycle.precondition(w, z);
    cycle.multiply(z, w);
    const pair<Index, Index> used(0, step + 1);
    for (const int pass : {0, 1}) {
      const auto weights = heddle::subview(columns, used, pass);
      blas::gemv(queue, 1, blas::conjugate_transposed(heddle::subview(basis, ALL, used)), w, 0, weights);
      cycle.sum_over_processes(reinterpret_cast<typename C::Real*>(weights.data()),
                               (step + 1) * (operands::Complex<T> ? 2 : 1));
      blas::gemv(queue, -1, heddle::subview(basis, ALL, used), weights, 1, w);
    }
    measure_w();
    cycle.conclude(label, typename Steps::Rotate{length.data(), columns.data(), columns.data() + columns.stride(1),
                                                 triangle.data() + step * triangle.stride(1), goal, rotations.data()});
  };
  const Progress<T> end = cycle.iterate(most, iteration);
  const pair<Index, Index> used(0, end.steps);
  const auto solution = heddle::subview(columns, used, 2);
  blas::trsv(queue, blas::Triangle::upper, blas::Diagonal::stored, heddle::subview(triangle, used, used), solution);
  blas::gemv(queue, 1, heddle::subview(basis, ALL, used), solution, 0, w);
  cycle.precondition(w, cycle.d);
  return end.failure;
}

}  // namespace heddle::solvers::detail
