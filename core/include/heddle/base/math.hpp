// The standard mathematical functions. Every device compiler supplies them under their std names.
#pragma once
#include <heddle/base/utility.hpp>

#include <cmath>

namespace heddle {

using ::cosf, ::expf, ::fabsf, ::floorf, ::fmaxf, ::fminf, ::logf, ::powf, ::sinf, ::sqrtf;
using std::abs, std::acos, std::acosh, std::asin, std::asinh, std::atan, std::atan2, std::atanh, std::cbrt, std::ceil,
    std::copysign, std::cos, std::cosh, std::erf, std::erfc, std::exp, std::exp2, std::expm1, std::fabs, std::fdim,
    std::floor, std::fma, std::fmax, std::fmin, std::fmod, std::hypot, std::isfinite, std::isinf, std::isnan,
    std::ilogb, std::ldexp, std::frexp, std::modf, std::scalbn, std::rint, std::lround, std::llround, std::lgamma,
    std::log, std::log10, std::log1p, std::log2, std::logb, std::nearbyint, std::nextafter, std::pow, std::remainder,
    std::round, std::signbit, std::sin, std::sinh, std::sqrt, std::tan, std::tanh, std::tgamma, std::trunc;

template <class T>
HEDDLE_FUNCTION auto rsqrt(T x) {
  return 1 / sqrt(x);
}

}  // namespace heddle
