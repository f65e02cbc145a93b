// The kernels that join and reset the threads' copies of a ScatterView.
#pragma once
#include <heddle/base/utility.hpp>

namespace heddle::detail {

template <class To, class From, class Op>
struct JoinCopies {
  To to;
  From first;
  int copies;
  Index pitch;

  template <class... Indices>
  HEDDLE_FUNCTION void operator()(Indices... indices) const {
    auto value = to.access(indices...);
    const auto* const element = &first.access(indices...);
    for (int copy = 0; copy < copies; ++copy) value = Op::operation::apply(value, element[copy * pitch]);
    to.access(indices...) = value;
  }
};

/// Joins the copies of contiguous views. They lie in other cores' caches, and reading a little of each in turn overlaps
/// the waits for them.
template <class T, class Op>
struct JoinBlockOfCopies {
  static constexpr Index block = 256;
  static constexpr int in_registers = 16;

  T* to;
  const T* first;
  Index count;
  int copies;
  Index pitch;

  void operator()(Index number) const {
    Index i = number * block;
    const Index end = heddle::min(i + block, count);
    for (; i + in_registers <= end; i += in_registers) join<in_registers>(i);
    for (; i < end; ++i) join<1>(i);
  }

  template <int Length>
  void join(Index begin) const {
    T values[Length];
    for (int k = 0; k < Length; ++k) values[k] = to[begin + k];
    for (int copy = 0; copy < copies; ++copy)
      for (int k = 0; k < Length; ++k) values[k] = Op::operation::apply(values[k], first[copy * pitch + begin + k]);
    for (int k = 0; k < Length; ++k) to[begin + k] = values[k];
  }
};

/// A thread resets the copy that it will most likely use, and a part of the last one, which has no owner.
template <class V>
struct ResetCopies {
  V first;
  int owners;
  Index pitch;
  typename V::value_type identity;

  void operator()(int owner) const {
    const Interval part = detail::share_of(pitch, owner, owners);
    for (Index i = 0; i < pitch; ++i) first.data()[owner * pitch + i] = identity;
    for (Index i = part.begin; i < part.end; ++i) first.data()[owners * pitch + i] = identity;
  }
};

}  // namespace heddle::detail
