// Calls that every process makes together. Each waits for the queue's earlier work, and has finished when it returns.
// If the processes' arguments do not fit together, all of them throw.
#pragma once
#include <heddle/mpi/message_buffer.hpp>
#include <heddle/mpi/operations.hpp>

namespace heddle::mpi {
namespace detail {

/// The root of a call whose result goes to every process.
inline constexpr int everyone = INT32_MIN;

void broadcast(const Communicator& communicator, MessageBuffer& buffer, int root);
void reduce(const Communicator& communicator, MessageBuffer& buffer, const Reduction& reduction, int root);
void gather(const Communicator& communicator, MessageBuffer& part, MessageBuffer& whole, int root);
void scatter(const Communicator& communicator, MessageBuffer& whole, MessageBuffer& part, int root);
void all_to_all(const Communicator& communicator, MessageBuffer& out, MessageBuffer& in);

template <class T>
std::unique_ptr<MessageBuffer> wrap_value(T& value) {
  static_assert(!std::is_pointer_v<T> && !std::is_array_v<T>, "Wrap an array in a View to send it.");
  return detail::wrap(typename heddle::detail::DefaultHostSpace<T>::type(), View<T, HostSpace>(&value));
}

}  // namespace detail

/// Copies the `view` of the process `root` to the `view` of every other process. The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V>
void broadcast(const Queue& queue, const Communicator& communicator, const V& view, int root = 0) {
  detail::broadcast(communicator, *detail::wrap_output(queue, view), root);
}

/// Combines the processes' views element by element, in place in the `view` of the process `root`. The operation is
/// `sum`, `product`, `minimum`, `maximum`, `logical_and` or `logical_or`. The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V, class Operation>
void reduce(const Queue& queue, const Communicator& communicator, const V& view, Operation /*operation*/,
            int root = 0) {
  detail::reduce(communicator, *detail::wrap_output(queue, view),
                 Operation::template on<typename V::non_const_value_type>(), root);
}

/// Combines the processes' views element by element, in place in the `view` of every process. The operation is `sum`,
/// `product`, `minimum`, `maximum`, `logical_and` or `logical_or`. The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView V, class Operation>
void all_reduce(const Queue& queue, const Communicator& communicator, const V& view, Operation operation) {
  mpi::reduce(queue, communicator, view, operation, detail::everyone);
}

/// Stacks each process's `part` along the first index of the root's `whole`, in the order of the ranks. The parts may
/// differ in that extent, up to 2^31 - 1 rows in all. A part of rank 0 is one element. Only the root's `whole` is used.
/// The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView Part, AnyView Whole>
void gather(const Queue& queue, const Communicator& communicator, const Part& part, const Whole& whole, int root = 0) {
  detail::gather(communicator, *detail::wrap(queue, part), *detail::wrap_output(queue, whole), root);
}

/// Stacks each process's `part` along the first index of every process's `whole`, in the order of the ranks. The parts
/// may differ in that extent, as for `gather`. The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView Part, AnyView Whole>
void all_gather(const Queue& queue, const Communicator& communicator, const Part& part, const Whole& whole) {
  mpi::gather(queue, communicator, part, whole, detail::everyone);
}

/// Cuts the root's `whole` along its first index, and copies a piece to each process's `part`, in the order of the
/// ranks. The parts may differ in that extent. It is the reverse of `gather`. The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView Whole, AnyView Part>
void scatter(const Queue& queue, const Communicator& communicator, const Whole& whole, const Part& part, int root = 0) {
  detail::scatter(communicator, *detail::wrap(queue, whole), *detail::wrap_output(queue, part), root);
}

/// Cuts `out` along its first index into equal blocks, and sends block r to rank r. Block r of `in` comes from rank r.
/// The rules of @ref heddle::mpi apply.
template <ExecutionSpace Queue, AnyView Out, AnyView In>
void all_to_all(const Queue& queue, const Communicator& communicator, const Out& out, const In& in) {
  detail::all_to_all(communicator, *detail::wrap(queue, out), *detail::wrap_output(queue, in));
}

HEDDLE_MPI_WITHOUT_QUEUE(broadcast)
HEDDLE_MPI_WITHOUT_QUEUE(reduce)
HEDDLE_MPI_WITHOUT_QUEUE(all_reduce)
HEDDLE_MPI_WITHOUT_QUEUE(gather)
HEDDLE_MPI_WITHOUT_QUEUE(all_gather)
HEDDLE_MPI_WITHOUT_QUEUE(scatter)
HEDDLE_MPI_WITHOUT_QUEUE(all_to_all)

/// Returns the `value` that the process `root` gave. Every process calls this together. It waits for no queue.
template <class T>
  requires(!AnyView<T>)
[[nodiscard]] T broadcast(const Communicator& communicator, T value, int root = 0) {
  detail::broadcast(communicator, *detail::wrap_value(value), root);
  return value;
}

/// Returns every process's `value` combined by an operation such as `sum`. Every process calls this together. It waits
/// for no queue. The rounding of a floating-point sum depends on the number of processes, which that of `global_sum`
/// does not.
template <class T, class Operation>
  requires(!AnyView<T>)
[[nodiscard]] T all_reduce(const Communicator& communicator, T value, Operation /*operation*/) {
  detail::reduce(communicator, *detail::wrap_value(value), Operation::template on<T>(), detail::everyone);
  return value;
}

}  // namespace heddle::mpi
