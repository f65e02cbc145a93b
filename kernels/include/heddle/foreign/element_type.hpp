// The type of an array's elements, where it is known only at run time.
#pragma once
#include <heddle/operands/scalars.hpp>

/// What Python, Fortran and .npy files share: arrays that are described at run time.
namespace heddle::foreign {

/// Numbered as in DLPack.
enum class Kind : std::uint8_t { integer = 0, unsigned_integer = 1, real = 2, bfloat = 4, complex = 5, boolean = 6 };

struct ElementType {
  Kind kind;
  int bytes;

  /// NumPy's, such as "float64".
  std::string name() const;
  friend bool operator==(ElementType, ElementType) = default;
};

template <class Element>
constexpr ElementType element_type_of() {
  using T = std::remove_const_t<Element>;
  using Part = operands::part_of<T>;
  static_assert(
      std::is_integral_v<T> || operands::Narrow<T> || std::is_same_v<Part, float> || std::is_same_v<Part, double>,
      "Only views of bool, integers, half_t, bhalf_t, float, double and complex numbers can leave C++.");
  constexpr Kind kind = std::is_same_v<T, bool>      ? Kind::boolean
                        : std::is_same_v<T, bhalf_t> ? Kind::bfloat
                        : operands::Complex<T>       ? Kind::complex
                        : !std::is_integral_v<T>     ? Kind::real
                        : std::is_signed_v<T>        ? Kind::integer
                                                     : Kind::unsigned_integer;
  return {kind, sizeof(T)};
}

}  // namespace heddle::foreign
