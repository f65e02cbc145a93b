// Random-access iterators over a strided view of rank 1, for the standard algorithms and for Kokkos's spelling of ours.
#pragma once
#include <heddle/view/view.hpp>

#include <iterator>

namespace heddle::algorithms {

template <class T, class Space, class Layout>
struct Subrange;

/// A random-access iterator over a view of rank 1, for the standard library's algorithms on the host.
///
/// It comes with `<heddle/algorithms/iterator.hpp>`, and kernels may use it too. It does not keep its view alive.
/// `Layout` is LayoutRight if the elements are known to be contiguous.
///
/// ```cpp
/// std::sort(algorithms::begin(on_host), algorithms::end(on_host));
/// ```
template <class T, class Space, class Layout = LayoutStride>
class Iterator {
  static constexpr bool is_strided = std::is_same_v<Layout, LayoutStride>;

 public:
  ///@{

  /// A member type of a standard iterator.
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = Index;
  using pointer = T*;
  using reference = T&;
  ///@}
  /// The type of a view of the elements.
  using view_type = View<T*, Layout, Space>;

  /// Points to nothing.
  Iterator() = default;
  /// Points to element `index` of the `length` elements that start at `data` and lie `stride` elements apart.
  HEDDLE_FUNCTION Iterator(T* data, Index stride, Index length, Index index = 0)
      : data_(data), stride_(stride), length_(length), index_(index) {
    HEDDLE_EXPECT(
        is_strided || stride == 1 || length <= 1, "a strided iterator cannot become a contiguous one.",
        heddle::detail::fail("an iterator of stride %ld cannot become a contiguous one.", static_cast<long>(stride)));
  }
  /// Points to element `index` of `view`.
  template <AnyView V>
  HEDDLE_FUNCTION explicit Iterator(const V& view, Index index = 0)
      : Iterator(view.data(), static_cast<Index>(view.stride(0)), static_cast<Index>(view.extent(0)), index) {}
  /// Converts to an iterator of const, or of another layout. It is an error to make a strided iterator contiguous.
  template <class Other, class OtherLayout>
    requires(std::is_same_v<Other, T> || std::is_same_v<const Other, T>)
  HEDDLE_FUNCTION Iterator(const Iterator<Other, Space, OtherLayout>& other)
      : Iterator(other.data_, other.stride(), other.length_, other.index_) {}

  /// The address of the element that it points to.
  HEDDLE_FUNCTION T* data() const { return data_ + index_ * stride(); }
  /// The distance between neighbours, in elements.
  HEDDLE_FUNCTION Index stride() const { return is_strided ? stride_ : 1; }

  ///@{

  /// Accesses an element, without a check of its bounds.
  HEDDLE_FUNCTION T& operator[](Index n) const { return data_[(index_ + n) * stride()]; }
  HEDDLE_FUNCTION T& operator*() const { return (*this)[0]; }
  HEDDLE_FUNCTION T* operator->() const { return data(); }
  ///@}

  ///@{

  /// Moves along the view, as a pointer moves along an array.
  HEDDLE_FUNCTION Iterator& operator+=(Index n) {
    index_ += n;
    return *this;
  }
  HEDDLE_FUNCTION Iterator& operator-=(Index n) { return *this += -n; }
  HEDDLE_FUNCTION Iterator operator+(Index n) const { return Iterator(*this) += n; }
  HEDDLE_FUNCTION Iterator operator-(Index n) const { return *this + -n; }
  HEDDLE_FUNCTION friend Iterator operator+(Index n, const Iterator& it) { return it + n; }
  HEDDLE_FUNCTION Iterator& operator++() { return *this += 1; }
  HEDDLE_FUNCTION Iterator& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION Iterator operator++(int) { return ++*this - 1; }
  HEDDLE_FUNCTION Iterator operator--(int) { return --*this + 1; }
  ///@}

  /// The number of elements from `other` to here. The two may come from different slices of one view.
  template <class Other, class OtherLayout>
  HEDDLE_FUNCTION Index operator-(const Iterator<Other, Space, OtherLayout>& other) const {
    return index_ - other.index_ + (data_ == other.data_ ? 0 : (data_ - other.data_) / stride());
  }
  ///@{

  /// Compares the positions of two iterators over one view.
  template <class Other, class OtherLayout>
  HEDDLE_FUNCTION bool operator==(const Iterator<Other, Space, OtherLayout>& other) const {
    return data_ == other.data_ ? index_ == other.index_ : data() == other.data();
  }
  template <class Other, class OtherLayout>
  HEDDLE_FUNCTION auto operator<=>(const Iterator<Other, Space, OtherLayout>& other) const {
    return *this - other <=> Index{0};
  }
  ///@}

  /// The elements from here to `last`. It is an error if they are not all in the view.
  HEDDLE_FUNCTION Subrange<T, Space, Layout> until(const Iterator& last) const {
    const Index count = last - *this;
    HEDDLE_REQUIRE(
        index_ >= 0 && count >= 0 && count <= length_ - index_, "a pair of iterators is reversed, or leaves its view.",
        heddle::detail::fail("the iterators span [%ld, %ld), and their view has length %ld.", static_cast<long>(index_),
                             static_cast<long>(index_ + count), static_cast<long>(length_)));
    const Index step = stride();
    const typename view_type::mapping_type mapping(typename view_type::extents_type(&count), &step);
    return {view_type(heddle::detail::Allocation(), data(), mapping), *this};
  }
  /// The elements from here to the view's end.
  HEDDLE_FUNCTION Subrange<T, Space, Layout> until_end() const { return until(*this + (length_ - index_)); }
  /// The elements from the view's first to here.
  HEDDLE_FUNCTION Subrange<T, Space, Layout> since_begin() const { return (*this - index_).until(*this); }

 private:
  template <class, class, class>
  friend class Iterator;

  T* data_ = nullptr;
  Index stride_ = 1;
  Index length_ = 0;
  Index index_ = 0;
};

/// @cond
template <class T>
inline constexpr bool is_iterator = false;
template <class T, class Space, class Layout>
inline constexpr bool is_iterator<Iterator<T, Space, Layout>> = true;
/// @endcond
/// Any Iterator.
template <class T>
concept AnyIterator = is_iterator<T>;

/// A view of the elements between two iterators. Its own iterators still know the bounds of the whole view.
template <class T, class Space, class Layout>
struct Subrange : View<T*, Layout, Space> {
  Iterator<T, Space, Layout> first;  ///< The iterator to its first element.
};

/// The type of Iterator over a view of type `V`, whose elements it gives as `T`.
template <class V, class T = typename V::value_type>
using iterator_of = Iterator<T, typename V::memory_space,
                             std::conditional_t<std::is_same_v<typename V::array_layout, LayoutLeft> ||
                                                    std::is_same_v<typename V::array_layout, LayoutRight>,
                                                LayoutRight, LayoutStride>>;

///@{

/// An iterator to the first element of a view of rank 1.
template <class T, class Space, class Layout>
HEDDLE_FUNCTION Iterator<T, Space, Layout> begin(const Subrange<T, Space, Layout>& subrange) {
  return subrange.first;
}
template <AnyView V>
  requires(V::extents_type::rank == 1)
HEDDLE_FUNCTION iterator_of<V> begin(const V& view) {
  return iterator_of<V>(view);
}
///@}
/// An iterator one past the last element of a view of rank 1.
template <AnyView V>
HEDDLE_FUNCTION iterator_of<V> end(const V& view) {
  return algorithms::begin(view) + static_cast<Index>(view.extent(0));
}
/// A read-only iterator to the first element of a view of rank 1.
template <AnyView V>
HEDDLE_FUNCTION iterator_of<V, typename V::const_value_type> cbegin(const V& view) {
  return algorithms::begin(view);
}
/// A read-only iterator one past the last element of a view of rank 1.
template <AnyView V>
HEDDLE_FUNCTION iterator_of<V, typename V::const_value_type> cend(const V& view) {
  return algorithms::end(view);
}
/// The number of elements from `first` to `last`.
template <AnyIterator First, AnyIterator Last>
HEDDLE_FUNCTION Index distance(const First& first, const Last& last) {
  return last - first;
}

}  // namespace heddle::algorithms
