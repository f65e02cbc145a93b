// The type under which a view crosses to Python: with its layout and memory space spelt out.
#pragma once
#include <Kokkos_Core.hpp>

namespace heddle::Experimental {

template <class V>
struct python_view_type;

template <template <class, class...> class Container, class Data, class... Properties>
struct python_view_type<Container<Data, Properties...>> {
 private:
  using Traits = ViewTraits<Data, Properties...>;
  template <class... Last>
  using With = Container<Data, typename Traits::array_layout, typename Traits::memory_space, Last...>;

 public:
  using type = std::conditional_t<Traits::memory_traits::impl_value == 0, With<>, With<typename Traits::memory_traits>>;
};

template <class V>
using python_view_type_t = typename python_view_type<std::remove_cvref_t<V>>::type;

template <class V>
python_view_type_t<V> as_python_type(const V& view) {
  return view;
}

}  // namespace heddle::Experimental
