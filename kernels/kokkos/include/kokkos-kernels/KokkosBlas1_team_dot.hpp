#pragma once
#include <KokkosBlas.hpp>
#include <heddle/batched/products.hpp>

namespace KokkosBlas::Experimental {

using heddle::batched::one::dot;

}  // namespace KokkosBlas::Experimental
