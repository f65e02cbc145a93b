#include <Kokkos_Graph.hpp>

#include "support.hpp"

namespace heddle::test {
namespace {

using Digits = Kokkos::View<long, Kokkos::SharedSpace>;

/// Appends a digit, so that the number tells the order of the calls.
struct AppendDigit {
  struct Twice {};

  Digits digits;
  int digit;

  KOKKOS_FUNCTION void operator()() const { digits() = 10 * digits() + digit; }
  KOKKOS_FUNCTION void operator()(int /*index*/) const { (*this)(); }
  KOKKOS_FUNCTION void operator()(Twice /*tag*/) const { digits() = 100 * digits() + 11 * digit; }
};

struct AddDigits {
  Digits digits;

  KOKKOS_FUNCTION void operator()(int /*index*/, long& sum) const { sum += digits(); }
};

TEST(KokkosGraph, RunsNodesOfEachKindAfterTheirPredecessorsOnAnyQueue) {
  using Space = Kokkos::DefaultExecutionSpace;
  const auto queues = Kokkos::Experimental::partition_space(Space(), 1, 1);
  const Digits digits("digits"), sum("sum");
  auto graph = Kokkos::Experimental::create_graph([&](const auto& root) {
    const auto first = root.then_parallel_for(Kokkos::RangePolicy(queues[0], 0, 1), AppendDigit{digits, 1});
    const auto on_host = first.then("second", AppendDigit{digits, 2}).then_host("third", AppendDigit{digits, 3});
    Kokkos::Experimental::when_all(first, on_host)
        .then(Kokkos::Experimental::ThenPolicy<AppendDigit::Twice>(), AppendDigit{digits, 4})
        .then_parallel_reduce(1000, AddDigits{digits}, sum);
  });
  graph.instantiate();
  for (const Space& queue : {Space(), queues[1], Space()}) {
    EXPECT_EQ(digits(), 0);
    sum() = -1;
    graph.submit(queue);
    queue.fence();
    EXPECT_EQ(std::exchange(digits(), 0), 12344);
    EXPECT_EQ(sum(), 12344000);
  }
}

TEST(KokkosGraph, KeepsItsViewsAndRefusesMisuse) {
  const Digits digits("digits");
  Kokkos::Experimental::GraphNodeRef<Kokkos::DefaultExecutionSpace> node;
  {
    Kokkos::Experimental::Graph<> graph, empty;
    empty.submit();
    node = graph.root_node().then_parallel_for(1, AppendDigit{digits, 1});
    EXPECT_THROW(Kokkos::Experimental::when_all(node, empty.root_node()), Error);
    graph.submit();
    EXPECT_EQ(digits.use_count(), 2);
    EXPECT_THROW(graph.instantiate(), Error);
    EXPECT_THROW(node.then("late", AppendDigit{digits, 2}), Error);
  }
  Kokkos::fence();
  EXPECT_EQ(digits(), 1);
  EXPECT_EQ(digits.use_count(), 1);
  EXPECT_THROW(node.then("orphan", AppendDigit{digits, 2}), Error);
}

#ifdef HEDDLE_GPU_NAME
TEST(KokkosGraph, CapturesWorkOnTheStream) {
  const Digits digits("digits");
  const Kokkos::Experimental::Graph graph;
  graph.root_node().cuda_capture(Gpu(), [&](const Gpu& queue) {
    EXPECT_NO_THROW(queue.cuda_stream());
    Kokkos::parallel_for(Kokkos::RangePolicy(queue, 0, 1), AppendDigit{digits, 7});
  });
  graph.submit();
  graph.submit();
  Kokkos::fence();
  EXPECT_EQ(digits(), 77);
}
#endif

}  // namespace
}  // namespace heddle::test
