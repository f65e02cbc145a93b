// Several GPUs in one process.
#include "support.hpp"

namespace heddle::test::gpu_devices {

/// Two devices, of which the first is the default.
bool has_two() { return device_count() >= 2 && Space::on_device(0) == Space(); }

template <class T, class Layout = LayoutLeft>
View<T**, Layout, Space> numbered(const Space& queue, int offset) {
  const View<T**, Layout, Space> view(view_alloc("numbered", queue), 40, 30);
  parallel_for(view, HEDDLE_LAMBDA(int i, int j) { view(i, j) = offset + 100 * i + j; });
  return view;
}

template <class V>
int differences(const V& view, int offset) {
  const auto host = on_host(view);
  int count = 0;
  for (int i = 0; i < host.extent_int(0); ++i)
    for (int j = 0; j < host.extent_int(1); ++j) count += static_cast<int>(host(i, j) != offset + 100 * i + j);
  return count;
}

TEST(GpuDevices, AViewLivesOnItsQueuesDevice) {
  if (!has_two()) GTEST_SKIP() << "there is one GPU";
  const Space far = Space::on_device(1);
  EXPECT_TRUE(far == Space::on_device(1) && !(far == Space()));
  EXPECT_NE(far.device_id(), device_id());
  EXPECT_EQ(far.split(1).device_id(), far.device_id());
  EXPECT_EQ(Space(far.cuda_stream()).device_id(), far.device_id());

  auto view = numbered<int>(far, 1);
  EXPECT_EQ(Space::device_of(view.data()), far.device_id());
  resize(view, 20, 30);
  EXPECT_EQ(Space::device_of(view.data()), far.device_id());
  EXPECT_EQ(differences(view, 1), 0);
  realloc(view, 50, 50);
  EXPECT_EQ(Space::device_of(view.data()), far.device_id());
  EXPECT_TRUE(refuses({"numbered", "is on GPU"}, [&] { resize(Space(), view, 2, 2); }));
}

TEST(GpuDevices, AMirrorLivesOnItsQueuesDevice) {
  if (!has_two()) GTEST_SKIP() << "there is one GPU";
  const Space far = Space::on_device(1);
  const auto host = on_host(numbered<int>(Space(), 3));
  const auto copied = create_mirror_view_and_copy(far, host);
  EXPECT_EQ(differences(copied, 3), 0);
  for (const auto& mirror : {copied, create_mirror(far, host), create_mirror_view(WithoutInitializing, far, host),
                             create_mirror_view_and_copy(view_alloc(far, Space::memory_space()), host)})
    EXPECT_EQ(Space::device_of(mirror.data()), far.device_id());
}

TEST(GpuDevices, CopiesCrossInAnyLayoutAndTypeOnAnyQueue) {
  if (!has_two()) GTEST_SKIP() << "there is one GPU";
  const Space queues[] = {Space(), Space::on_device(1)};
  for (int form = 0; form < 8; ++form) {
    const Space &source = queues[form % 2], &target = queues[form / 2 % 2], &queue = queues[form / 4];
    const auto from = numbered<int>(source, 7), same = numbered<int>(target, 0), block = numbered<int>(target, 0);
    const auto transposed = numbered<int, LayoutRight>(target, 0);
    const auto converted = numbered<double>(target, 0);
    const auto host = create_mirror(transposed);
    const auto corner = [](const auto& view) { return subview(view, pair(0, 5), pair(0, 9)); };
    fence();
    deep_copy(queue, same, from);
    deep_copy(queue, transposed, from);
    deep_copy(queue, converted, from);
    deep_copy(queue, corner(block), corner(from));
    deep_copy(queue, host, from);
    deep_copy(queue, from, 0);
    queue.fence();
    EXPECT_EQ(differences(same, 7) + differences(transposed, 7) + differences(converted, 7) + differences(host, 7), 0);
    EXPECT_EQ(differences(block, 7), 40 * 30 - 5 * 9) << form;
    deep_copy(from, host);
    deep_copy(block, from);
    EXPECT_EQ(differences(block, 7), 0) << form;
  }
}

#ifdef HEDDLE_ENABLE_CHECK
TEST(GpuDevicesDeathTest, CheckReportsAKernelOnTheWrongDevice) {
  if (!has_two()) GTEST_SKIP() << "there is one GPU";
  const Vector<int> far(view_alloc("far", Space::on_device(1)), 4);
  fence();
  const auto touch = [far] {
    parallel_for("stray", 4, [far](int i) { far(i) = i; });
    fence();
  };
  EXPECT_DEATH(touch(), "another device's memory in kernel \"stray\".*\"far\"\\(0\\), which is on GPU");
}
#endif

}  // namespace heddle::test::gpu_devices
