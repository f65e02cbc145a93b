// The BLAS on plain matrices, with no checks, for modules that are built on it. The queue is one that `lower` gave.
#pragma once
#include <heddle/blas/detail/precompiled.hpp>

namespace heddle::blas::lowered {

using detail::apply_triangle, detail::assign, detail::axpby, detail::for_each_element, detail::gemm, detail::norms,
    detail::syrk;
using detail::Axpby, detail::Band, detail::Product, detail::RankUpdate, detail::SpellOutTriangle, detail::Triangular;

}  // namespace heddle::blas::lowered
