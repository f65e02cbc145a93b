// The level of Kokkos Kernels' API that Heddle matches.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): programs test these with #if.
#define KOKKOSKERNELS_VERSION 50000
#define KOKKOSKERNELS_VERSION_MAJOR 5
#define KOKKOSKERNELS_VERSION_MINOR 0
#define KOKKOSKERNELS_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)
