// Where a call that names no queue runs.
#pragma once
#include <heddle/operands/lowering.hpp>

namespace heddle::operands {

template <class Queue, class Argument>
constexpr bool reaches_if_view() {
  if constexpr (AnyView<view_of<Argument>>)
    return SpaceAccessibility<Queue, typename view_of<Argument>::memory_space>::accessible;
  else
    return true;
}

/// The queue of the first view whose queue reaches them all, a device's if there is one. Failing that a device's, as
/// a result may be on the host, and failing that the first view's.
template <class... Arguments>
struct DefaultQueue {
  template <class T>
  static constexpr int merit() {
    if constexpr (AnyView<view_of<T>>) {
      using Queue = typename view_of<T>::execution_space;
      return 1 + (runs_on_host<Queue> ? 0 : 1) + ((operands::reaches_if_view<Queue, Arguments>() && ...) ? 2 : 0);
    } else {
      return 0;
    }
  }
  template <class T>
  struct IsBest : std::bool_constant<merit<T>() != 0 && ((merit<T>() >= merit<Arguments>()) && ...)> {};
};

template <class... Arguments>
using default_queue = typename view_of<
    heddle::detail::find_first<DefaultQueue<Arguments...>::template IsBest, void, Arguments...>>::execution_space;

/// The device of a view in the queue's own memory, and otherwise -1.
template <class Queue, class Argument>
int device_if_view([[maybe_unused]] const Argument& argument) {
  if constexpr (AdjustedView<Argument>)
    return operands::device_if_view<Queue>(argument.view);
  else if constexpr (AnyView<Argument>)
    return heddle::detail::device_of<Queue>(argument.data());
  else
    return -1;
}

/// The default queue of the first device that holds one of the views.
template <class Queue, class... Arguments>
Queue queue_among([[maybe_unused]] const Arguments&... arguments) {
  if constexpr (heddle::detail::HasDevices<Queue>) {
    int device = -1;
    ((device = device == -1 ? operands::device_if_view<Queue>(arguments) : device), ...);
    return Queue::default_on(device);
  } else {
    return Queue();
  }
}

}  // namespace heddle::operands

/// Lets a routine that takes a queue first be called without one.
#define HEDDLE_ON_DEFAULT_QUEUE(routine)                                                                            \
  /** Calls the overload that takes a queue first, with the default queue of the device that holds the operands. */ \
  template <class First, class... Rest, class Queue = ::heddle::operands::default_queue<First, Rest...>>            \
    requires(!::heddle::ExecutionSpace<First> && !::heddle::detail::TeamHandle<First>)                              \
  auto routine(const First& first, const Rest&... rest) {                                                           \
    return (routine)(::heddle::operands::queue_among<Queue>(first, rest...), first, rest...);                       \
  }
