// How a routine that is called inside a kernel shares out its loops, and how it sees its views.
#pragma once
#include <KokkosBlas_util.hpp>
#include <heddle/operands/matrix.hpp>

namespace KokkosBlas::Impl {

using heddle::operands::Matrix;

/// The caller, working alone.
struct Alone {
  template <class Body>
  HEDDLE_FORCEINLINE_FUNCTION void for_each(int rows, int columns, const Body& body) const {
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j) body(i, j);
  }
};

/// `Mode::Team` leaves the vector lanes alone, as a program may give each lane a problem of its own. That is why
/// Heddle's own batched routines, which use every lane, do not serve here.
template <class Sharing, class Member>
struct Together {
  const Member& member;

  /// It ends with a barrier.
  template <class Body>
  HEDDLE_FORCEINLINE_FUNCTION void for_each(int rows, int columns, const Body& body) const {
    const auto flat = [&](int n) { body(n / columns, n % columns); };
    if constexpr (std::is_same_v<Sharing, Mode::Team>)
      heddle::parallel_for(heddle::TeamThreadRange(member, rows * columns), flat);
    else
      heddle::parallel_for(heddle::TeamVectorRange(member, rows * columns), flat);
    member.team_barrier();
  }
};

/// Gives `Routine::run(group, arguments...)` the form `invoke(arguments...)`.
template <class Routine>
struct Serially {
  template <class... Arguments>
  HEDDLE_FUNCTION static int invoke(const Arguments&... arguments) {
    if constexpr (std::is_void_v<decltype(Routine::run(Alone(), arguments...))>) {
      Routine::run(Alone(), arguments...);
      return 0;
    } else {
      return Routine::run(Alone(), arguments...);
    }
  }
};

/// Gives it the form `invoke(member, arguments...)`.
template <class Sharing, class Routine>
struct InMode {
  template <class Member, class... Arguments>
  HEDDLE_FUNCTION static int invoke([[maybe_unused]] const Member& member, const Arguments&... arguments) {
    if constexpr (std::is_same_v<Sharing, Mode::Serial>) {
      return Serially<Routine>::invoke(arguments...);
    } else {
      const Together<Sharing, Member> thread_group{member};
      member.team_barrier();
      if constexpr (std::is_void_v<decltype(Routine::run(thread_group, arguments...))>) {
        Routine::run(thread_group, arguments...);
        return 0;
      } else {
        return Routine::run(thread_group, arguments...);
      }
    }
  }
};

/// A View or a DynRankView, of rank 1 or 2, as `Transposition` says to read it.
template <class Transposition = Trans::NoTranspose, class V>
HEDDLE_FORCEINLINE_FUNCTION auto matrix_of(const V& view) {
  HEDDLE_EXPECT(view.rank() == 1 || view.rank() == 2, "a Kokkos Kernels routine takes views of rank 1 or 2.",
                heddle::detail::fail("a Kokkos Kernels routine takes views of rank 1 or 2."));
  const Matrix<typename V::value_type> stored{view.data(),
                                              view.extent_int(0),
                                              view.extent_int(1),
                                              static_cast<heddle::Index>(view.stride(0)),
                                              view.rank() == 2 ? static_cast<heddle::Index>(view.stride(1)) : 0,
                                              std::is_same_v<Transposition, Trans::ConjTranspose>};
  return std::is_same_v<Transposition, Trans::NoTranspose> ? stored : stored.transposed();
}

HEDDLE_FORCEINLINE_FUNCTION void expect_fit([[maybe_unused]] bool shapes_fit) {
  HEDDLE_EXPECT(shapes_fit, "the shapes given to a Kokkos Kernels routine do not fit.",
                heddle::detail::fail("the shapes given to a Kokkos Kernels routine do not fit."));
}

template <class A, class B>
HEDDLE_FORCEINLINE_FUNCTION void expect_same_shape(const Matrix<A>& a, const Matrix<B>& b) {
  Impl::expect_fit(a.rows == b.rows && a.columns == b.columns);
}

}  // namespace KokkosBlas::Impl
