#pragma once
#include <Kokkos_Macros.hpp>

namespace heddle::Experimental {

struct TypeErasedTag {};

template <class Space>
class Graph;

/// Every node's type is erased, so the last two parameters never differ from their defaults.
template <class Space, class Kernel = TypeErasedTag, class Predecessor = TypeErasedTag>
class GraphNodeRef;

template <class WorkTag = void>
struct ThenPolicy;

}  // namespace heddle::Experimental
