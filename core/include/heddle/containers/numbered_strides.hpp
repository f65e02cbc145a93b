#pragma once
#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// Gives a container Kokkos's older names for `stride(r)`.
template <class Self>
class NumberedStrides {
 public:
  HEDDLE_FUNCTION constexpr std::size_t stride_0() const { return self().stride(0); }
  HEDDLE_FUNCTION constexpr std::size_t stride_1() const { return self().stride(1); }
  HEDDLE_FUNCTION constexpr std::size_t stride_2() const { return self().stride(2); }
  HEDDLE_FUNCTION constexpr std::size_t stride_3() const { return self().stride(3); }
  HEDDLE_FUNCTION constexpr std::size_t stride_4() const { return self().stride(4); }
  HEDDLE_FUNCTION constexpr std::size_t stride_5() const { return self().stride(5); }
  HEDDLE_FUNCTION constexpr std::size_t stride_6() const { return self().stride(6); }
  HEDDLE_FUNCTION constexpr std::size_t stride_7() const { return self().stride(7); }

 private:
  HEDDLE_FUNCTION constexpr const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace heddle::detail
