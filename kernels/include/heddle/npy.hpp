// Views in NumPy's .npy files.
#pragma once
#include <heddle/core.hpp>
#include <heddle/npy/file.hpp>

/// Saves and loads views as NumPy's .npy files.
namespace heddle::npy {
namespace detail {

/// The elements of a V as a file holds them, in either order.
template <class V, class Layout>
using Packed = View<heddle::detail::data_type_of<typename V::non_const_value_type, Extents<V::extents_type::rank>>,
                    Layout, HostSpace>;

template <class P>
P allocate(const std::string& label, const Index* extents) {
  typename P::array_layout layout;
  for (int r = 0; r < P::extents_type::rank; ++r) layout.dimension[r] = static_cast<std::size_t>(extents[r]);
  return P(heddle::view_alloc(WithoutInitializing, label), layout);
}

template <class V>
Header header_of(const V& view) {
  static_assert(!std::is_same_v<typename V::non_const_value_type, bhalf_t>, "NumPy has no type for bhalf_t.");
  Header header{foreign::element_type_of<typename V::value_type>(),
                V::extents_type::rank > 1 && std::is_same_v<typename V::array_layout, LayoutLeft>,
                V::extents_type::rank};
  for (int r = 0; r < header.rank; ++r) header.extents[r] = view.extents().extent(r);
  return header;
}

/// Whether the view's memory already is what a file with this header holds.
template <class V>
bool is_as_in_file(const V& view, const Header& header) {
  using Layout = typename V::array_layout;
  const bool has_order =
      header.is_fortran_order ? std::is_same_v<Layout, LayoutLeft> : std::is_same_v<Layout, LayoutRight>;
  return V::memory_space::host_accessible && has_order && view.span_is_contiguous();
}

template <class Layout, class V>
void read_through(Reader& reader, const V& view) {
  const auto packed = detail::allocate<Packed<V, Layout>>("heddle::npy", reader.header().extents);
  reader.read(packed.data());
  heddle::deep_copy(view, packed);
}

template <class V>
void read_through_copy(Reader& reader, const V& view) {
  if (reader.header().is_fortran_order) return detail::read_through<LayoutLeft>(reader, view);
  detail::read_through<LayoutRight>(reader, view);
}

}  // namespace detail

/// Writes `view`, of any layout and memory, to a file that `numpy.load` reads. It waits for all earlier work. If it
/// fails, it throws an Error and leaves any old file as it was.
///
/// ```cpp
/// npy::save("density.npy", density);
/// ```
template <AnyView V>
void save(const std::string& path, const V& view) {
  const detail::Header header = detail::header_of(view);
  if (view.data() == nullptr && view.size() != 0)
    heddle::detail::fail("%s cannot be written: the view has not been allocated.", path.c_str());
  heddle::fence();
  if (detail::is_as_in_file(view, header)) return detail::write(path, header, view.data());
  using Layout = std::conditional_t<std::is_same_v<typename V::array_layout, LayoutLeft>, LayoutLeft, LayoutRight>;
  const auto packed = detail::allocate<detail::Packed<V, Layout>>("heddle::npy", header.extents);
  heddle::deep_copy(packed, view);
  detail::write(path, header, packed.data());
}

/// Fills `view` from a file of the same element type and shape, in either order and byte order. It waits. If the file
/// is truncated or does not match, it throws an Error that names the cause, and leaves the view as it was.
template <AnyView V>
void load(const std::string& path, const V& view) {
  static_assert(!std::is_const_v<typename V::value_type>, "npy::load cannot write to a view of const.");
  detail::Reader reader(path, detail::header_of(view));
  detail::read_through_copy(reader, view);
}

/// Returns a new view of the file's shape, whose label is the path. It waits, and throws as the other form does.
///
/// ```cpp
/// const auto restored = npy::load<View<double**>>("density.npy");
/// ```
template <AnyView V>
V load(const std::string& path) {
  using Writable = typename V::non_const_type;
  detail::Header wanted = detail::header_of(V());
  for (int r = 0; r < V::extents_type::rank_dynamic; ++r) wanted.extents[r] = -1;
  detail::Reader reader(path, wanted);
  const typename V::mapping_type mapping{typename V::extents_type(reader.header().extents)};
  const auto storage = heddle::detail::make_storage<typename Writable::value_type, typename V::device_type>(
      heddle::view_alloc(WithoutInitializing, path), mapping.required_span_size());
  const Writable view(storage.allocation, storage.data, mapping);
  if (detail::is_as_in_file(view, reader.header()))
    reader.read(view.data());
  else
    detail::read_through_copy(reader, view);
  return view;
}

}  // namespace heddle::npy
