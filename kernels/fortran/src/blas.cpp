// BLAS on device arrays, whose type is known only at run time.
#include <heddle/blas.hpp>
#include <heddle/foreign/dispatch.hpp>
#include <heddle/fortran.hpp>

#include <algorithm>

namespace heddle::fortran::detail {

/// The type `arguments` of blas.F90.
struct Arguments {
  Handle arrays[3];
  double alpha[2], beta[2], result[2];
  char side, uplo, transa, transb, diag;
};

namespace {

using foreign::Descriptor;

/// A call's arguments, with its element type.
template <class T>
struct Call {
  using Typed = foreign::Typed<T, DefaultExecutionSpace>;
  Arguments& given;

  T alpha() const { return Typed::number("alpha", {given.alpha[0], given.alpha[1]}); }
  T beta() const { return Typed::number("beta", {given.beta[0], given.beta[1]}); }
  auto matrix(const char* role, int k) const {
    return Typed::template view<T**>(role, descriptor_of(role, given.arrays[k]));
  }
  auto vector(const char* role, int k) const {
    return Typed::template view<T*>(role, descriptor_of(role, given.arrays[k]));
  }
  /// Level 1 takes the elements of an array of any rank, if its shape is that of the first.
  auto elements(const char* role, int k) const {
    const Descriptor first = descriptor_of("x", given.arrays[0]);
    Descriptor array = descriptor_of(role, given.arrays[k]);
    if (array.rank != first.rank || !std::equal(array.extents, array.extents + array.rank, first.extents))
      throw foreign::Mismatch("x has the shape " + foreign::tuple_of(first.extents, first.rank) + ", and y has " +
                              foreign::tuple_of(array.extents, array.rank) + '.');
    array.extents[0] = array.size();
    array.rank = 1;
    return Typed::template view<T*>(role, array);
  }
  auto x() const { return elements("x", 0); }
  auto y() const { return elements("y", 1); }
  auto a() const { return blas::adjusted(letter(given.transa).c_str(), matrix("a", 0)); }
  blas::Side side() const { return blas::side_named(letter(given.side).c_str()); }
  blas::Diagonal diagonal() const { return blas::diagonal_named(letter(given.diag).c_str()); }
  /// Of a, or where a is not transposed, of any matrix.
  blas::Triangle triangle(char trans = 'N') const {
    return blas::triangle_named(letter(given.uplo).c_str(), letter(trans).c_str());
  }
  void give(complex<double> result) const { given.result[0] = result.real(), given.result[1] = result.imag(); }

  static std::string letter(char c) { return {c}; }
};

template <class Routine>
void run(Arguments* given, int* stat, CFI_cdesc_t* errmsg, const Routine& routine) {
  guarded(stat, errmsg, [&] {
    foreign::dispatch_on_type<DefaultExecutionSpace>(
        "The first array", descriptor_of("The first array", given->arrays[0]).type,
        [&](auto typed) { routine(Call<typename decltype(typed)::value_type>{*given}); });
  });
}

template <class T>
T real_dot(const Call<T>& c) {
  if constexpr (operands::Complex<T>)
    throw foreign::Mismatch("dot takes real arrays. For complex ones, call dotc or dotu.");
  else
    return blas::dot(c.x(), c.y());
}

}  // namespace

#define HEDDLE_ROUTINE(name, ...)                                                   \
  extern "C" void heddle_##name(Arguments* given, int* stat, CFI_cdesc_t* errmsg) { \
    run(given, stat, errmsg, [](const auto& c) { __VA_ARGS__; });                   \
  }

HEDDLE_ROUTINE(swap, blas::swap(c.x(), c.y()))
HEDDLE_ROUTINE(scal, blas::scal(c.alpha(), c.x()))
HEDDLE_ROUTINE(axpby, blas::axpby(c.alpha(), c.x(), c.beta(), c.y()))
HEDDLE_ROUTINE(dot, c.give(real_dot(c)))
HEDDLE_ROUTINE(dotc, c.give(blas::dot(c.x(), c.y())))
HEDDLE_ROUTINE(dotu, c.give(blas::dotu(c.x(), c.y())))
HEDDLE_ROUTINE(nrm2, c.give(blas::nrm2(c.x())))
HEDDLE_ROUTINE(asum, c.give(blas::asum(c.x())))
HEDDLE_ROUTINE(iamax, c.give(static_cast<double>(blas::iamax(c.x()) + 1)))
HEDDLE_ROUTINE(gemv, blas::gemv(c.alpha(), c.a(), c.vector("x", 1), c.beta(), c.vector("y", 2)))
HEDDLE_ROUTINE(ger, blas::ger(c.alpha(), c.vector("x", 0), c.vector("y", 1), c.matrix("a", 2)))
HEDDLE_ROUTINE(trsv, blas::trsv(c.triangle(c.given.transa), c.diagonal(), c.a(), c.vector("x", 1)))
HEDDLE_ROUTINE(gemm, blas::gemm(c.alpha(), c.a(), blas::adjusted(c.letter(c.given.transb).c_str(), c.matrix("b", 1)),
                                c.beta(), c.matrix("c", 2)))
HEDDLE_ROUTINE(symm, blas::symm(c.side(), c.triangle(), c.alpha(), c.a(), c.matrix("b", 1), c.beta(), c.matrix("c", 2)))
HEDDLE_ROUTINE(syrk, blas::syrk(c.triangle(), c.alpha(), c.a(), c.beta(), c.matrix("c", 1)))
HEDDLE_ROUTINE(trmm, blas::trmm(c.side(), c.triangle(c.given.transa), c.diagonal(), c.alpha(), c.a(), c.matrix("b", 1)))
HEDDLE_ROUTINE(trsm, blas::trsm(c.side(), c.triangle(c.given.transa), c.diagonal(), c.alpha(), c.a(), c.matrix("b", 1)))

}  // namespace heddle::fortran::detail
