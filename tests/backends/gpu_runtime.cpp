// The GPU back end's streams, pools, staging, mailboxes and graphs. On check, with streams that lag, a missing wait
// fails these as it would on a GPU.
#include "support.hpp"

#include <algorithm>
#include <thread>

namespace heddle::test::gpu_runtime {

namespace runtime = gpu::runtime;
using Pinned = View<int*, SharedHostPinnedSpace>;

/// Keeps a real GPU busy for some milliseconds, as a lagging stream of check's is already.
void delay(const Space& queue) {
  parallel_for(
      Range<>(queue, 0, 1), HEDDLE_LAMBDA(int) {
        for (int k = 0; k < 20'000; ++k) vendor::pause<1000>();
      });
}

void fill_late(const Space& queue, int* data, int count, int value) {
  delay(queue);
  parallel_for(Range<>(queue, 0, count), HEDDLE_LAMBDA(int i) { data[i] = value; });
}

bool has_cache() { return Space().properties().device_cache_bytes != 0; }

TEST(GpuRuntime, AFenceCoversWorkFromBeforeOtherStreamsExisted) {
  const Pinned done("done", 1);
  const Space queue;
  fill_late(queue, done.data(), 1, 7);
  auto* const stream = queue.cuda_stream();
  const Space other = queue.split(1), wrapper(other.cuda_stream());
  queue.fence();
  EXPECT_EQ(done(0), 7);
  EXPECT_EQ(queue.cuda_stream(), stream);
  fill_late(wrapper, done.data(), 1, 8);
  other.fence();
  EXPECT_EQ(done(0), 8);
  const Space on_null_stream{vendor::NativeStream()};
  fill_late(on_null_stream, done.data(), 1, 9);
  on_null_stream.fence();
  EXPECT_EQ(done(0), 9);
}

TEST(GpuRuntime, FreedMemoryWaitsForEveryQueue) {
  const Space busy = Space().split(1);
  std::vector<Vector<int>> later;
  later.reserve(8);
  for (int round = 0; round < 8; ++round) {
    const Vector<int> freed("freed", 5000);
    fill_late(busy, freed.data(), 5000, -1);
  }
  for (int round = 0; round < 8; ++round) later.emplace_back("later", 5000);
  fence();
  for (const Vector<int>& view : later) EXPECT_EQ(elements(view), std::vector(5000, 0));
}

TEST(GpuRuntime, AWorkspaceIsReusedAtOnceOnlyByItsOwnQueue) {
  if (!has_cache()) GTEST_SKIP() << "this device keeps no freed memory";
  const Space first = Space().split(1), second = Space().split(1);
  finalize();
  const void* used = nullptr;
  {
    const Workspace<Space, int> workspace(first, 777);
    fill_late(first, workspace.data(), 777, -1);
    used = workspace.data();
  }
  EXPECT_NE((Workspace<Space, int>(second, 777).data()), used);
  EXPECT_EQ((Workspace<Space, int>(first, 777).data()), used);
}

TEST(GpuRuntime, CachedMemoryCountsAsFreeAndIsGivenBackWhenNeeded) {
  if (!has_cache()) GTEST_SKIP() << "this device keeps no freed memory";
  finalize();
  const auto allocate = [](std::size_t bytes) { return Vector<char>(view_alloc("large", WithoutInitializing), bytes); };
  const std::size_t before = Space().free_memory(), size = std::size_t{32} << 20;
  const void* first = nullptr;
  {
    const Vector<char> held = allocate(size);
    first = held.data();
    EXPECT_EQ(before - Space().free_memory(), size);
  }
  EXPECT_EQ(Space().free_memory(), before);
  fence();
  EXPECT_EQ(allocate(size - 1000).data(), first);
  if (!is_fast) return;
  allocate(before / 20);
  EXPECT_NO_THROW(allocate(before / 100 * 97));
  finalize();
}

/// Large enough to go through every staging buffer more than once.
TEST(GpuRuntime, StagedCopiesWaitForTheirBuffers) {
  constexpr int count = 2'500'003;
  const Space first = Space().split(1), second = Space().split(1);
  const Vector<int> a("a", count), b("b", count);
  std::vector<int> sent(count), received(count, -1);
  const auto transfer = [&](void* to, const void* from, bool to_host) {
    const auto copy = [](void* into, const void* source, std::size_t bytes) { std::memcpy(into, source, bytes); };
    return HostTransfer{to, from, count * sizeof(int), to_host, nullptr, 2, copy};
  };
  for (int i = 0; i < count; ++i) sent[i] = i;
  const std::vector<int> expected = sent;
  delay(first);
  first.copy(transfer(a.data(), sent.data(), false));
  std::ranges::fill(sent, 5);
  second.copy(transfer(b.data(), sent.data(), false));
  delay(first);
  first.copy(transfer(received.data(), a.data(), true));
  EXPECT_TRUE(received == expected);
  second.copy(transfer(received.data(), b.data(), true));
  EXPECT_TRUE(received == sent);
}

TEST(GpuRuntime, HostMemoryCanBeReusedAtOnceAfterItHasBeenPinned) {
  constexpr int n = 1 << 14, rounds = 16;
  const Vector<double> same("same", n);
  const Vector<float> converted("converted", n);
  const auto host = create_mirror(same);
  const decltype(host) alias(host.data(), n);
  for (int round = 1; round < rounds; ++round) {
    host(n - 1) = round;
    delay(Space());
    deep_copy(Space(), same, round < rounds - 4 ? host : alias);
    host(n - 1) = -round;
    deep_copy(Space(), converted, host);
    host(n - 1) = 0;
    EXPECT_EQ(elements(subview(converted, pair(n - 1, n)))[0], -round);
    deep_copy(Space(), host, same);
    EXPECT_EQ(host(n - 1), round);
  }
  EXPECT_FALSE(runtime::is_pageable(host.data()));
}

KERNEL_TEST(GpuRuntime, AResultOnTheHostBringsAllThatItsKernelWrote) {
  const int count = is_fast ? 300'000 : 3000;
  const Pinned written("written", count);
  for (int round = 1; round < (is_fast ? 300 : 4); ++round) {
    const auto sum = parallel_sum(Range<>(0, count), HEDDLE_LAMBDA(int i) { return written(i) = round; });
    int stale = 0;
    for (int i = count - 1; i >= 0; --i) stale += static_cast<int>(written(i) != round);
    ASSERT_EQ(stale, 0);
    ASSERT_EQ(sum, Index{count} * round);
  }
}

/// With a closure that is too large to be a kernel's argument.
void add_from_table(const Vector<int>& sums, int term) {
  Array<int, 9000> table{};
  for (int& entry : table) entry = term;
  parallel_for(sums, HEDDLE_LAMBDA(int i) { sums(i) += table[90 * i]; });
}

TEST(GpuRuntime, LargeClosuresKeepTheirValuesUntilTheyRun) {
  const Vector<int> sums("sums", 100);
  delay(Space());
  for (int term = 1; term <= 40; ++term) add_from_table(sums, term);
  EXPECT_EQ(elements(sums), std::vector(100, 820));
}

// The overlapping transform needs pinned workspace, and so does the closure.
KERNEL_TEST(GpuRuntime, AGraphKeepsItsMemoryToItself) {
  const Pinned shifted("shifted", 10001);
  const Vector<int> sums("sums", 100);
  const View<double> total("total");
  const auto successor = HEDDLE_LAMBDA(int value) { return value + 1; };
  const auto count = HEDDLE_LAMBDA(int, double& sum) { sum += 1; };
  std::vector<Vector<int>> later;
  {
    const Graph graph = record([&] {
      transform(Space(), subview(shifted, pair(1, 10001)), successor, subview(shifted, pair(0, 10000)));
      add_from_table(sums, 3);
      for (int k = 0; k < 2; ++k) parallel_reduce(Range<>(0, 20'000), count, total);
    });
    fence();
    for (int n = 16; n <= 1024; n *= 2) later.emplace_back("later", n);
    delay(Space());
    graph.replay();
    graph.replay();
  }
  const Pinned after("after", 10000);
  EXPECT_EQ(elements(sums), std::vector(100, 6));
  EXPECT_EQ(shifted(10000), 2);
  EXPECT_EQ(value_of(total), 20'000);
  EXPECT_EQ(elements(after), std::vector(10000, 0));
  for (const Vector<int>& view : later) EXPECT_EQ(elements(view), std::vector(view.size(), 0));
}

KERNEL_TEST(GpuRuntime, AUsersCaptureTakesLoopsAndRefusesWhatNeedsMemory) {
  const Space owner = Space().split(1), queue(owner.cuda_stream());
  const View<double> total("total");
  const auto add = HEDDLE_LAMBDA(int) { total() += 1; };
  const auto count = HEDDLE_LAMBDA(int, double& sum) { sum += 1; };
  parallel_for(Range<>(queue, 0, 1), add);
  runtime::Graph graph = runtime::capture(
      queue.stream(), detail::Callback([&] {
        parallel_for(Range<>(queue, 0, 1), add);
        double on_host = 0;
        EXPECT_TRUE(
            refuses({"capture", "heddle::record"}, [&] { parallel_reduce(Range<>(queue, 0, 100'000), count, total); }));
        EXPECT_TRUE(refuses({"capture"}, [&] { parallel_reduce(Range<>(queue, 0, 1), count, on_host); }));
      }));
  runtime::launch_graph(queue.stream(), graph);
  runtime::launch_graph(queue.stream(), graph);
  EXPECT_EQ(value_of(total), 3);
  runtime::destroy_graph(graph);
}

TEST(GpuRuntime, APinnedMirrorCanBeFreedWhileAnotherThreadCaptures) {
  const Space queue = Space().split(1);
  const Vector<int> from("from", 1 << 16), to("to", 1 << 16);
  auto host = create_mirror(from);
  host(0) = 7;
  for (int round = 0; round < 8; ++round) deep_copy(from, host);
  ASSERT_FALSE(runtime::is_pageable(host.data()));
  std::jthread freeing;
  runtime::Graph graph = runtime::capture(queue.stream(), detail::Callback([&] {
                                            freeing = std::jthread([&] { host = {}; });
                                            std::this_thread::sleep_for(std::chrono::milliseconds(10));
                                            deep_copy(queue, to, from);
                                          }));
  freeing.join();
  runtime::launch_graph(queue.stream(), graph);
  EXPECT_EQ(elements(to)[0], 7);
  runtime::destroy_graph(graph);
}

int use_a_little_of_everything(const Space& queue) {
  const Space other = queue.split(1);
  const Vector<int> values(view_alloc("values", other), 5000);
  fill_late(other, values.data(), 5000, 1);
  record(other, [&] { deep_copy(other, subview(values, pair(0, 1000)), 2); }).replay();
  return static_cast<int>(parallel_sum(Range<>(other, 0, 5000), HEDDLE_LAMBDA(int i) { return values(i); }));
}

TEST(GpuRuntime, CallsWorkWhateverTheCallersContextAndKeepIt) {
  initialize();
  runtime::Context usual = runtime::current_context();
  std::jthread([] { EXPECT_EQ(use_a_little_of_everything(Space()), 6000); }).join();
  for (int index = 0; index < device_count(); ++index) {
    EXPECT_EQ(use_a_little_of_everything(Space::on_device(index)), 6000);
    EXPECT_EQ(runtime::current_context(), usual);
  }
#if !defined(HEDDLE_ENABLE_HIP) || defined(__HIP_PLATFORM_NVIDIA__)
  runtime::set_context(nullptr);
  EXPECT_EQ(use_a_little_of_everything(Space()), 6000);
#endif
}

TEST(GpuRuntime, DevicesThatCannotBeHadAreRefused) {
  Space().fence();
  EXPECT_TRUE(refuses({"GPU 500", "in use"}, [] { initialize(InitializationSettings().set_device_id(500)); }));
  initialize();
  EXPECT_TRUE(refuses({"no GPU", "numbered from 0"}, [] { Space::on_device(device_count()); }));
}

}  // namespace heddle::test::gpu_runtime
