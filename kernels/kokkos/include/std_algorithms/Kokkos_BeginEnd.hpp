#pragma once
#include <Kokkos_Core.hpp>
#include <heddle/algorithms/iterator.hpp>

namespace heddle::Experimental {

using algorithms::begin, algorithms::cbegin, algorithms::cend, algorithms::distance, algorithms::end;

}  // namespace heddle::Experimental
