// Random-access iterators over a strided view of rank 1, for the standard algorithms and for Kokkos's spelling of ours.
#pragma once
#include <heddle/view/view.hpp>

#include <iterator>

namespace heddle::algorithms {

template <class T, class Space>
struct Stretch;

/// It does not keep its view alive.
template <class T, class Space>
class Iterator {
 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = Index;
  using pointer = T*;
  using reference = T&;

  Iterator() = default;
  HEDDLE_FUNCTION Iterator(T* data, Index stride, Index length, Index index = 0)
      : data_(data), stride_(stride), length_(length), index_(index) {}
  template <class Mutable>
    requires(!std::is_same_v<Mutable, T> && std::is_same_v<const Mutable, T>)
  HEDDLE_FUNCTION Iterator(const Iterator<Mutable, Space>& other)
      : Iterator(other.data_, other.stride_, other.length_, other.index_) {}

  HEDDLE_FUNCTION T& operator[](Index n) const { return data_[(index_ + n) * stride_]; }
  HEDDLE_FUNCTION T& operator*() const { return (*this)[0]; }
  HEDDLE_FUNCTION T* operator->() const { return &**this; }

  HEDDLE_FUNCTION Iterator operator+(Index n) const { return {data_, stride_, length_, index_ + n}; }
  HEDDLE_FUNCTION Iterator operator-(Index n) const { return *this + -n; }
  HEDDLE_FUNCTION friend Iterator operator+(Index n, const Iterator& it) { return it + n; }
  HEDDLE_FUNCTION Iterator& operator+=(Index n) { return *this = *this + n; }
  HEDDLE_FUNCTION Iterator& operator-=(Index n) { return *this = *this - n; }
  HEDDLE_FUNCTION Iterator& operator++() { return *this += 1; }
  HEDDLE_FUNCTION Iterator& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION Iterator operator++(int) { return ++*this - 1; }
  HEDDLE_FUNCTION Iterator operator--(int) { return --*this + 1; }

  /// Also between iterators of different stretches of one view.
  template <class Other>
  HEDDLE_FUNCTION Index operator-(const Iterator<Other, Space>& other) const {
    return index_ - other.index_ + (data_ == other.data_ ? 0 : (data_ - other.data_) / stride_);
  }
  template <class Other>
  HEDDLE_FUNCTION bool operator==(const Iterator<Other, Space>& other) const {
    return *this - other == 0;
  }
  template <class Other>
  HEDDLE_FUNCTION auto operator<=>(const Iterator<Other, Space>& other) const {
    return *this - other <=> Index{0};
  }

  Stretch<T, Space> until(const Iterator& last) const {
    const Index count = last - *this;
    if (index_ < 0 || count < 0 || count > length_ - index_)
      heddle::detail::fail("the iterators span [%ld, %ld), and their view has length %ld.", static_cast<long>(index_),
                           static_cast<long>(index_ + count), static_cast<long>(length_));
    return {View<T*, LayoutStride, Space>(data_ + index_ * stride_, LayoutStride(count, stride_)), *this};
  }
  Stretch<T, Space> until_end() const { return until(*this + (length_ - index_)); }

 private:
  template <class, class>
  friend class Iterator;

  T* data_ = nullptr;
  Index stride_ = 1;
  Index length_ = 0;
  Index index_ = 0;
};

/// The elements between two iterators. Its own iterators still know the bounds of the whole view.
template <class T, class Space>
struct Stretch : View<T*, LayoutStride, Space> {
  Iterator<T, Space> first;
};

template <class T, class Space>
HEDDLE_FUNCTION Iterator<T, Space> begin(const Stretch<T, Space>& stretch) {
  return stretch.first;
}
template <AnyView V>
  requires(V::extents_type::rank == 1)
HEDDLE_FUNCTION Iterator<typename V::value_type, typename V::memory_space> begin(const V& view) {
  return {view.data(), view.mapping().stride(0), view.extents().extent(0)};
}
template <AnyView V>
HEDDLE_FUNCTION auto end(const V& view) {
  return algorithms::begin(view) + view.extents().extent(0);
}
template <AnyView V>
HEDDLE_FUNCTION Iterator<typename V::const_value_type, typename V::memory_space> cbegin(const V& view) {
  return algorithms::begin(view);
}
template <AnyView V>
HEDDLE_FUNCTION auto cend(const V& view) {
  return algorithms::cbegin(view) + view.extents().extent(0);
}
template <class A, class B, class Space>
HEDDLE_FUNCTION Index distance(const Iterator<A, Space>& first, const Iterator<B, Space>& last) {
  return last - first;
}

}  // namespace heddle::algorithms
