// KokkosBatched's names: a routine's serial, team and team-vector forms, and the one that takes a Mode.
#pragma once
#include <heddle_kokkos_kernels/blas_in_kernel.hpp>
#include <heddle_kokkos_kernels/solvers.hpp>

namespace KokkosBatched {

using KokkosBlas::SerialGemv, KokkosBlas::TeamGemv, KokkosBlas::TeamVectorGemv;
template <class Member, class Transposition, class Sharing, class Algorithm>
using Gemv = Impl::InMode<Sharing, Impl::Gemv<Transposition>>;

using KokkosBlas::SerialScale, KokkosBlas::TeamScale, KokkosBlas::TeamVectorScale;
using KokkosBlas::SerialSet, KokkosBlas::TeamSet, KokkosBlas::TeamVectorSet;

using SerialSetIdentity = Impl::Serially<Impl::SetIdentity>;
template <class Member>
using TeamSetIdentity = Impl::InMode<Mode::Team, Impl::SetIdentity>;
template <class Member, class Sharing>
using SetIdentity = Impl::InMode<Sharing, Impl::SetIdentity>;

using SerialAddRadial = Impl::Serially<Impl::AddRadial>;
template <class Member>
using TeamAddRadial = Impl::InMode<Mode::Team, Impl::AddRadial>;

template <class Transposition = Trans::NoTranspose, int Rank = 2>
using SerialCopy = Impl::Serially<Impl::Copy<Transposition, Rank>>;
template <class Member, class Transposition = Trans::NoTranspose, int Rank = 2>
using TeamCopy = Impl::InMode<Mode::Team, Impl::Copy<Transposition, Rank>>;
template <class Member, class Transposition = Trans::NoTranspose, int Rank = 2>
using TeamVectorCopy = Impl::InMode<Mode::TeamVector, Impl::Copy<Transposition, Rank>>;
template <class Member, class Transposition, class Sharing, int Rank = 2>
using Copy = Impl::InMode<Sharing, Impl::Copy<Transposition, Rank>>;

using SerialAxpy = Impl::Serially<Impl::AddRows<false>>;
template <class Member>
using TeamAxpy = Impl::InMode<Mode::Team, Impl::AddRows<false>>;
template <class Member>
using TeamVectorAxpy = Impl::InMode<Mode::TeamVector, Impl::AddRows<false>>;

using SerialXpay = Impl::Serially<Impl::AddRows<true>>;
template <class Member>
using TeamXpay = Impl::InMode<Mode::Team, Impl::AddRows<true>>;
template <class Member>
using TeamVectorXpay = Impl::InMode<Mode::TeamVector, Impl::AddRows<true>>;

template <class Transposition = Trans::NoTranspose>
using SerialDot = Impl::Serially<Impl::Dots<Transposition>>;
template <class Member, class Transposition = Trans::NoTranspose>
using TeamDot = Impl::InMode<Mode::Team, Impl::Dots<Transposition>>;
template <class Member, class Transposition = Trans::NoTranspose>
using TeamVectorDot = Impl::InMode<Mode::TeamVector, Impl::Dots<Transposition>>;

template <class OfA, class OfB, class Algorithm>
using SerialGemm = Impl::Serially<Impl::Gemm<OfA, OfB>>;
template <class Member, class OfA, class OfB, class Algorithm>
using TeamGemm = Impl::InMode<Mode::Team, Impl::Gemm<OfA, OfB>>;
template <class Member, class OfA, class OfB, class Algorithm>
using TeamVectorGemm = Impl::InMode<Mode::TeamVector, Impl::Gemm<OfA, OfB>>;
template <class Member, class OfA, class OfB, class Sharing, class Algorithm>
using Gemm = Impl::InMode<Sharing, Impl::Gemm<OfA, OfB>>;

template <class Hand, class Triangle, class Transposition, class Diagonal, class Algorithm>
using SerialTrsm = Impl::Serially<Impl::Trsm<Hand, Triangle, Transposition, Diagonal>>;
template <class Member, class Hand, class Triangle, class Transposition, class Diagonal, class Algorithm>
using TeamTrsm = Impl::InMode<Mode::Team, Impl::Trsm<Hand, Triangle, Transposition, Diagonal>>;
template <class Member, class Hand, class Triangle, class Transposition, class Diagonal, class Algorithm>
using TeamVectorTrsm = Impl::InMode<Mode::TeamVector, Impl::Trsm<Hand, Triangle, Transposition, Diagonal>>;
template <class Member, class Hand, class Triangle, class Transposition, class Diagonal, class Sharing, class Algorithm>
using Trsm = Impl::InMode<Sharing, Impl::Trsm<Hand, Triangle, Transposition, Diagonal>>;

template <class Triangle, class Transposition, class Diagonal, class Algorithm>
using SerialTrsv = Impl::Serially<Impl::Trsm<Side::Left, Triangle, Transposition, Diagonal>>;
template <class Member, class Triangle, class Transposition, class Diagonal, class Algorithm>
using TeamTrsv = Impl::InMode<Mode::Team, Impl::Trsm<Side::Left, Triangle, Transposition, Diagonal>>;
template <class Member, class Triangle, class Transposition, class Diagonal, class Algorithm>
using TeamVectorTrsv = Impl::InMode<Mode::TeamVector, Impl::Trsm<Side::Left, Triangle, Transposition, Diagonal>>;
template <class Member, class Triangle, class Transposition, class Diagonal, class Sharing, class Algorithm>
using Trsv = Impl::InMode<Sharing, Impl::Trsm<Side::Left, Triangle, Transposition, Diagonal>>;

template <class Algorithm>
using SerialLU = Impl::Serially<Impl::LU>;
template <class Member, class Algorithm>
using TeamLU = Impl::InMode<Mode::Team, Impl::LU>;
template <class Member, class Sharing, class Algorithm>
using LU = Impl::InMode<Sharing, Impl::LU>;

template <class Transposition, class Algorithm>
using SerialSolveLU = Impl::Serially<Impl::SolveLU<Transposition>>;
template <class Member, class Transposition, class Algorithm>
using TeamSolveLU = Impl::InMode<Mode::Team, Impl::SolveLU<Transposition>>;
template <class Member, class Transposition, class Sharing, class Algorithm>
using SolveLU = Impl::InMode<Sharing, Impl::SolveLU<Transposition>>;

template <class Algorithm>
using SerialInverseLU = Impl::Serially<Impl::InverseLU>;
template <class Member, class Algorithm>
using TeamInverseLU = Impl::InMode<Mode::Team, Impl::InverseLU>;

template <class Algorithm>
using SerialGetrf = Impl::Serially<Impl::Getrf>;

template <class Transposition, class Algorithm>
using SerialGetrs = Impl::Serially<Impl::Getrs<Transposition>>;

template <class Pivoting>
using SerialGesv = Impl::Serially<Impl::Solve<Pivoting>>;
template <class Member, class Pivoting>
using TeamGesv = Impl::InMode<Mode::Team, Impl::Solve<Pivoting>>;
template <class Member, class Pivoting>
using TeamVectorGesv = Impl::InMode<Mode::TeamVector, Impl::Solve<Pivoting>>;

}  // namespace KokkosBatched
