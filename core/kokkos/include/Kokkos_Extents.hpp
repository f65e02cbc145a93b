#pragma once
#include <Kokkos_Core.hpp>

#include <version>

#if defined(__cpp_lib_mdspan) || __has_include(<cuda/std/mdspan>)
#include <mdspan/mdspan.hpp>
#endif
