// KokkosBlas's names for the routines that one thread or one team calls inside a kernel.
#pragma once
#include <heddle/batched/products.hpp>
#include <heddle_kokkos_kernels/products.hpp>

namespace KokkosBlas {

using SerialSet = Impl::Serially<Impl::Set>;
template <class Member>
using TeamSet = Impl::InMode<Mode::Team, Impl::Set>;
template <class Member>
using TeamVectorSet = Impl::InMode<Mode::TeamVector, Impl::Set>;

using SerialScale = Impl::Serially<Impl::Scale>;
template <class Member>
using TeamScale = Impl::InMode<Mode::Team, Impl::Scale>;
template <class Member>
using TeamVectorScale = Impl::InMode<Mode::TeamVector, Impl::Scale>;

template <class Transposition, class Algorithm = Algo::Gemv::Default>
using SerialGemv = Impl::Serially<Impl::Gemv<Transposition>>;
template <class Member, class Transposition, class Algorithm = Algo::Gemv::Default>
using TeamGemv = Impl::InMode<Mode::Team, Impl::Gemv<Transposition>>;
template <class Member, class Transposition, class Algorithm = Algo::Gemv::Default>
using TeamVectorGemv = Impl::InMode<Mode::TeamVector, Impl::Gemv<Transposition>>;

template <class Alpha, class X, class Y>
HEDDLE_FUNCTION void serial_axpy(const Alpha& alpha, const X& x, const Y& y) {
  Impl::Elementwise::run(Impl::Alone(), Impl::Update<Alpha, Alpha, Alpha>{alpha, Alpha(), Alpha(1)}, y, x, x);
}

namespace Experimental {

using heddle::batched::one::dot;

template <class Member, class X>
HEDDLE_FUNCTION auto nrm2(const Member& member, const X& x) {
  using Traits = Impl::ArithTraits<typename X::value_type>;
  return Impl::ArithTraits<typename Traits::mag_type>::sqrt(Traits::real(Experimental::dot(member, x, x)));
}

template <class Member, class R, class X>
HEDDLE_FUNCTION void abs(const Member& member, const R& result, const X& x) {
  Impl::InMode<Mode::Team, Impl::Elementwise>::invoke(member, Impl::Absolute(), result, x, x);
}

template <class Member, class Gamma, class Y, class Alpha, class A, class X>
HEDDLE_FUNCTION void mult(const Member& member, const Gamma& gamma, const Y& y, const Alpha& alpha, const A& a,
                          const X& x) {
  Impl::InMode<Mode::Team, Impl::Elementwise>::invoke(member, Impl::Multiply<Alpha, Gamma>{alpha, gamma}, y, x, a);
}

template <class Member, class Alpha, class X, class Beta, class Y, class Gamma, class Z>
HEDDLE_FUNCTION void update(const Member& member, const Alpha& alpha, const X& x, const Beta& beta, const Y& y,
                            const Gamma& gamma, const Z& z) {
  Impl::InMode<Mode::Team, Impl::Elementwise>::invoke(member, Impl::Update<Alpha, Beta, Gamma>{alpha, beta, gamma}, z,
                                                      x, y);
}

template <class Member, class Alpha, class X, class Beta, class Y>
HEDDLE_FUNCTION void axpby(const Member& member, const Alpha& alpha, const X& x, const Beta& beta, const Y& y) {
  Experimental::update(member, alpha, x, Alpha(), x, beta, y);
}

template <class Member, class Alpha, class X, class Y>
HEDDLE_FUNCTION void axpy(const Member& member, const Alpha& alpha, const X& x, const Y& y) {
  Experimental::axpby(member, alpha, x, Alpha(1), y);
}

template <class Member, class R, class Alpha, class X>
HEDDLE_FUNCTION void scal(const Member& member, const R& result, const Alpha& alpha, const X& x) {
  Experimental::axpby(member, alpha, x, Alpha(), result);
}

template <class Sharing, class Algorithm = Algo::Gemv::Default>
using Gemv = Impl::InMode<Sharing, Impl::GemvByLetter>;

// After any member, these take (letter, alpha, a, x, beta, y).

template <class Algorithm = Algo::Gemv::Default, class... Arguments>
HEDDLE_FUNCTION void serial_gemv(const Arguments&... arguments) {
  Impl::GemvByLetter::run(Impl::Alone(), arguments...);
}
template <class Algorithm = Algo::Gemv::Default, class... Arguments>
HEDDLE_FUNCTION void team_gemv(const Arguments&... arguments) {
  Gemv<Mode::Team>::invoke(arguments...);
}
template <class Algorithm = Algo::Gemv::Default, class... Arguments>
HEDDLE_FUNCTION void teamvector_gemv(const Arguments&... arguments) {
  Gemv<Mode::TeamVector>::invoke(arguments...);
}

}  // namespace Experimental

template <class X>
HEDDLE_FUNCTION auto serial_nrm2(const X& x) {
  return Experimental::nrm2(heddle::batched::Thread(), x);
}

/// The norm of each column.
template <class X, class R>
HEDDLE_FUNCTION int serial_nrm2(const X& x, const R& result) {
  Impl::expect_fit(result.extent(0) == x.extent(1));
  for (int j = 0; j < x.extent_int(1); ++j) result(j) = KokkosBlas::serial_nrm2(heddle::subview(x, heddle::ALL, j));
  return 0;
}

}  // namespace KokkosBlas
