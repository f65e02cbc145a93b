// One run of a Krylov method, from zero, on a * d = r. Its scalars live where its kernels run, and each reduction's
// last thread updates them. So a GPU is given many iterations at a time, and those that are not needed do nothing.
#pragma once
#include <heddle/solvers/options.hpp>
#include <heddle/solvers/row_products.hpp>

#include <span>

namespace heddle::solvers::detail {

/// Wide enough for the square of any vector's norm.
using Norm = long double;

/// Why a run ended, if not by its residual or its budget.
enum class Failure { none, breakdown, not_finite };

template <class T>
struct Scalars {
  bool is_over = false;
  T rho{}, alpha{}, beta{}, omega{};

  /// A CPU's kernel holds a copy where a GPU's holds a pointer.
  HEDDLE_FORCEINLINE_FUNCTION const Scalars& operator*() const { return *this; }
};

inline constexpr int most_iterations_ahead = 32;

template <class T, class Real = operands::real_of<T>>
struct Progress : Scalars<T> {
  Real goal;
  Index budget;
  Index steps = 0;
  Failure failure = Failure::none;
  Real norms[most_iterations_ahead] = {};  // The latest.

  /// Counts an iteration that left a residual of this norm.
  HEDDLE_FUNCTION void count(Real norm) {
    norms[steps++ % most_iterations_ahead] = norm;
    this->is_over = !(operands::is_finite(norm) && norm > goal && steps < budget);
  }
  HEDDLE_FUNCTION void give_up(Failure why) {
    failure = why;
    this->is_over = true;
  }
  /// Ends the run unless the number can be divided by.
  HEDDLE_FUNCTION bool accepts(const T& divisor) {
    if (!this->is_over && (!operands::is_finite(divisor) || divisor == T()))
      give_up(divisor == T() ? Failure::breakdown : Failure::not_finite);
    return !this->is_over;
  }
};

/// What a pass over the vectors adds up.
template <class T>
struct Sums {
  T product{};
  operands::real_of<T> squares{};

  HEDDLE_FORCEINLINE_FUNCTION void add_product(const T& x, const T& y) {
    product += operands::conjugate_if(true, x) * y;
  }
  HEDDLE_FORCEINLINE_FUNCTION void add_square(const T& x) {
    squares += operands::real_part(operands::conjugate_if(true, x) * x);
  }
  HEDDLE_FORCEINLINE_FUNCTION void operator+=(const Sums& other) { product += other.product, squares += other.squares; }
};

/// Runs `step(scalars, i)`, or `step(scalars, i, sums)` and then `step.conclude(progress, sums)`, unless the run is
/// over.
template <class T, class Step, class Current>
struct Guarded {
  Step step;
  Current scalars;
  Progress<T>* to_conclude = nullptr;

  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i) const {
    if (!(*scalars).is_over) step(*scalars, i);
  }
  HEDDLE_FORCEINLINE_FUNCTION void operator()(Index i, Sums<T>& sums) const {
    if (!(*scalars).is_over) step(*scalars, i, sums);
  }
  HEDDLE_FUNCTION void final(Sums<T>& sums) const {
    if (to_conclude != nullptr && !to_conclude->is_over) step.conclude(*to_conclude, sums);
  }
};

template <class T, class Step>
struct Conclude {
  Step step;
  Progress<T>* progress;
  const Sums<T>* sums;

  HEDDLE_FUNCTION void operator()(Index /*only*/) const {
    if (!progress->is_over) step.conclude(*progress, *sums);
  }
};

/// How many iterations to launch before the next look: half of those that seem to be left.
int iterations_ahead(Index steps, double norm, double goal, Index budget);

/// The operators' types are erased, so that a method is compiled once for each element type.
template <class Queue, class Value>
class Cycle {
 public:
  using T = operands::canonical<Value>;
  using Real = operands::real_of<T>;
  using Vector = View<Value*, Queue>;
  using Apply = std::function<void(const Vector&, const Vector&)>;

  const Queue& queue;
  const Options& options;
  Vector r;
  Vector d;
  Apply multiply;
  Apply precondition;
  /// Whether the preconditioner multiplies by `inverse_diagonal`, or by one if that is null.
  bool is_diagonal = false;
  const T* inverse_diagonal = nullptr;
  /// Sums each number over the processes. Empty if there is only this one.
  std::function<void(std::span<Norm>)> add_up;
  /// Turns a norm of r into a relative residual.
  Norm relative = 0;
  Index iterations = 0;

  Cycle(const Queue& on, const Options& given, Index length)
      : queue(on), options(given), r(heddle::view_alloc(on, "residual"), length), d(make_vector("correction")) {}

  Vector make_vector(const char* label) const { return Vector(heddle::view_alloc(queue, label), r.extent(0)); }
  static T* data(const Vector& vector) { return reinterpret_cast<T*>(vector.data()); }

  Norm sum_over_processes(Norm own) const {
    if (add_up) add_up({&own, 1});
    return own;
  }
  Norm norm_over_processes(Norm own) const { return add_up ? std::sqrt(sum_over_processes(own * own)) : own; }
  /// For reals in the queue's memory.
  void sum_over_processes(Real* numbers, Index count) const {
    if (!add_up) return;
    const View<Real*, Queue> there(numbers, count);
    const View<Norm*, HostSpace> wide("sums", count);
    const View<Real*, HostSpace> here("sums", count);
    heddle::deep_copy(queue, here, there);
    queue.fence();
    std::copy_n(here.data(), count, wide.data());
    add_up({wide.data(), wide.size()});
    std::copy_n(wide.data(), count, here.data());
    heddle::deep_copy(queue, there, here);
    queue.fence();
  }

  template <class Step>
  void update(std::string_view label, const Step& step) const {
    heddle::parallel_for(label, range(), Guarded<T, Step, Current>{step, current()});
  }
  template <class Step>
  void reduce(std::string_view label, const Step& step) const {
    heddle::parallel_reduce(label, range(),
                            Guarded<T, Step, Current>{step, current(), add_up ? nullptr : progress_.data()},
                            View<Sums<T>, Queue>(sums_.data()));
    if (!add_up) return;
    sum_over_processes(reinterpret_cast<Real*>(sums_.data()), operands::Complex<T> ? 3 : 2);
    conclude(label, step);
  }
  /// Runs `step.conclude(progress, sums)` on one thread.
  template <class Step>
  void conclude(std::string_view label, const Step& step) const {
    heddle::parallel_for(label, sparse::lowered::range_for(queue, 1),
                         Conclude<T, Step>{step, progress_.data(), sums_.data()});
  }

  /// Calls `launch(k)` for iteration k of the run until that is over, and returns how it ended.
  template <class Launch>
  Progress<T> iterate(Index budget, const Launch& launch) {
    Progress<T> known{
        {}, static_cast<Real>(options.tolerance / relative), heddle::min(budget, options.most_iterations - iterations)};
    const View<Progress<T>, HostSpace> here(&known);
    const View<Progress<T>, Queue> there(progress_.data());
    heddle::deep_copy(queue, there, here);
    for (Index launched = 0, ahead = 1; !known.is_over;) {
      const Index seen = known.steps;
      for (; ahead > 0; --ahead) launch(launched++);
      heddle::deep_copy(queue, here, there);
      queue.fence();
      double norm = 0;
      for (Index step = seen; step < known.steps; ++step) {
        norm = static_cast<double>(known.norms[step % most_iterations_ahead]);
        ++iterations;
        if (options.monitor) options.monitor(iterations, static_cast<double>(norm * relative));
      }
      ahead = runs_on_host<Queue> || add_up
                  ? 1
                  : detail::iterations_ahead(known.steps, norm, static_cast<double>(known.goal), known.budget);
    }
    return known;
  }

 private:
  using Current = std::conditional_t<runs_on_host<Queue>, Scalars<T>, const Scalars<T>*>;

  Current current() const {
    if constexpr (runs_on_host<Queue>)
      return *progress_.data();
    else
      return progress_.data();
  }
  auto range() const { return sparse::lowered::range_for(queue, static_cast<Index>(r.extent(0))); }

  Workspace<Queue, Progress<T>> progress_{queue, 1};
  Workspace<Queue, Sums<T>> sums_{queue, 1};
};

}  // namespace heddle::solvers::detail
