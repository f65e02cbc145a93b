// The ways to combine values across processes.
#pragma once
#include <heddle/mpi/communicator.hpp>
#include <heddle/parallel/fold.hpp>

namespace heddle::mpi {
namespace detail {

/// An operation on one type of element. MPI's own is used if `type` is one of its types, and `join` otherwise.
struct Reduction {
  const char* name;
  MPI_Op op;
  MPI_Datatype type;
  MPI_User_function* join;
};

template <class T>
MPI_Datatype number_type() {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>)
    return sizeof(T) == 4 ? MPI_FLOAT : MPI_DOUBLE;
  else if constexpr (std::is_integral_v<T> && sizeof(T) == 4)
    return std::is_signed_v<T> ? MPI_INT32_T : MPI_UINT32_T;
  else if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
    return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
  else
    return MPI_DATATYPE_NULL;
}

/// MPI's buffers need not be aligned for the type.
template <class Combiner>
void join_elements(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  using T = typename Combiner::value_type;
  for (std::size_t offset = 0; offset < *count * sizeof(T); offset += sizeof(T)) {
    T earlier{}, later{};
    __builtin_memcpy(static_cast<void*>(&earlier), static_cast<char*>(from) + offset, sizeof(T));
    __builtin_memcpy(static_cast<void*>(&later), static_cast<char*>(into) + offset, sizeof(T));
    Combiner().join(earlier, later);
    __builtin_memcpy(static_cast<char*>(into) + offset, static_cast<const void*>(&earlier), sizeof(T));
  }
}

}  // namespace detail

// MPI's own minimum and maximum may pass over a NaN, so they serve integers only.
#define HEDDLE_MPI_OPERATION(Name, name, native, takes_reals, ...)                                                  \
  /** The type of an operation for `reduce` and `all_reduce`. Pass the constant of this type. */                    \
  struct Name {                                                                                                     \
    /** @cond */                                                                                                    \
    template <class T>                                                                                              \
    static detail::Reduction on() {                                                                                 \
      return {#name, native, (takes_reals) || std::is_integral_v<T> ? detail::number_type<T>() : MPI_DATATYPE_NULL, \
              &detail::join_elements<__VA_ARGS__>};                                                                 \
    }                                                                                                               \
    /** @endcond */                                                                                                 \
  };                                                                                                                \
  /** An operation to pass to `reduce` and `all_reduce`, which combine the processes' values by it. */              \
  inline constexpr Name name {}

HEDDLE_MPI_OPERATION(SumOperation, sum, MPI_SUM, true, combine::Sum<T>);
HEDDLE_MPI_OPERATION(ProductOperation, product, MPI_PROD, true, combine::Prod<T>);
HEDDLE_MPI_OPERATION(MinimumOperation, minimum, MPI_MIN, false, heddle::detail::FoldExtreme<T, true>);
HEDDLE_MPI_OPERATION(MaximumOperation, maximum, MPI_MAX, false, heddle::detail::FoldExtreme<T, false>);
HEDDLE_MPI_OPERATION(AndOperation, logical_and, MPI_LAND, false, combine::LAnd<T>);
HEDDLE_MPI_OPERATION(OrOperation, logical_or, MPI_LOR, false, combine::LOr<T>);

#undef HEDDLE_MPI_OPERATION

}  // namespace heddle::mpi
