// Heddle's factorisations beside cuSOLVER's or a LAPACK's. Both start from a fresh copy, whose time is taken off.
#ifdef HEDDLE_LAPACK_LIBRARY
#include <heddle/lapack.hpp>
#include <heddle/random.hpp>

#include "race.hpp"

#include HEDDLE_LAPACK_LIBRARY

namespace heddle::benchmark::factorisations {

template <class T>
Race factor(const std::string& routine, int order) {
  const View<T**, LayoutLeft> given("given", order, order), a("a", order, order);
  const View<T*> tau("tau", order);
  const View<int*> pivots("pivots", order);
  fill_random(a, RandomPool<>(order), T(-1), T(1));
  if (routine == "cholesky") {
    blas::herk(blas::Triangle::lower, 1, a, 0, given);
    blas::fill(tau, order);
    blas::axpy(1, tau, View<T*, LayoutStride>(given.data(), LayoutStride(order, order + 1)));
  } else {
    deep_copy(given, a);
  }
  const Space queue;
  const auto lowered = operands::lower(queue);
  const lapack::detail::Library vendor(lowered);
  const lapack::detail::Stored<T> stored{a.data(), order, order, order};
  const auto refresh = [&] { deep_copy(queue, a, given); };
  // The vendor's caller too has to fetch a number to learn whether the call succeeded.
  const auto fetch = [&] {
    int status = 0;
    deep_copy(status, subview(pivots, 0));
  };
  if (routine == "lu")
    return race([&] { lapack::lu(a, pivots); }, [&] { vendor.getrf(stored, pivots.data()), fetch(); }, refresh);
  if (routine == "qr")
    return race([&] { lapack::qr(a, tau); }, [&] { vendor.geqrf(stored, tau.data()), fetch(); }, refresh);
  return race([&] { lapack::cholesky(a); },
              [&] { vendor.potrf(blas::Triangle::lower, stored, pivots.data()), fetch(); }, refresh);
}

template <class T>
void add_orders(const std::string& family) {
  for (const std::string routine : {"lu", "cholesky", "qr"})
    for (const int order : {16, 64, 256, 500, 1024, 2000, 4096})
      add_case(family + routine + '/' + std::to_string(order), [=] { return factor<T>(routine, order); });
}

void add_all() {
  add_orders<float>("lapack/s/");
  add_orders<double>("lapack/d/");
  add_orders<complex<float>>("lapack/c/");
  add_orders<complex<double>>("lapack/z/");
}
const Cases cases(add_all);

}  // namespace heddle::benchmark::factorisations
#endif
