// The check back end on memory that is in the wrong place, unfenced, out of bounds or uninitialised.
#include <cstring>
#include <memory>

#include "reports.hpp"

namespace heddle::test {

void host_reads_device(bool buggy) {
  const Vector<double> u = counting("u", 10);
  EXPECT_EQ(buggy ? u(3) : on_host(u)(3), 3);
}

void host_kernel_on_device(bool buggy) {
  const Vector<double> u = counting("u", 10);
  const double* const data = buggy ? u.data() : nullptr;
  double sum = 0;
  parallel_reduce(
      "tally", RangePolicy<Serial>(0, 10), [=](int i, double& partial) { partial += buggy ? data[i] : 0; }, sum);
}

void library_reads_device(bool buggy) {
  const Vector<double> u = counting("u", 10);
  const auto host = on_host(u);
  double copy[10];
  void* (*volatile uninstrumented)(void*, const void*, std::size_t) = &std::memcpy;
  uninstrumented(copy, buggy ? u.data() : host.data(), sizeof(copy));
}

void kernel_reads_host(bool buggy) {
  const View<int*, HostSpace> table("table", 10);
  const Vector<int> there = create_mirror_view_and_copy(Memory(), table);
  parallel_for("look up", 10, HEDDLE_LAMBDA(int i) { there(i) += buggy ? table(i) : 1; });
}

struct Solver {
  Vector<double> u{"u", 10};

  void step(bool buggy) const {
    if (buggy)
      parallel_for("step", 10, [this](int i) { u(i) = 1; });
    else
      parallel_for("step", 10, HEDDLE_CLASS_LAMBDA(int i) { u(i) = 1; });
  }
};

void captures_this(bool buggy) { std::make_unique<Solver>()->step(buggy); }

void pointer_to_a_global(bool buggy) {
  static double table[4];
  const Vector<double> there("there", 4);
  double* const target = buggy ? table : there.data();
  parallel_for("fill", 4, HEDDLE_LAMBDA(int i) { target[i] = i; });
}

TEST(CheckDeathTest, MemoryOnTheWrongSide) {
  EXPECT_REPORT(pointer_to_a_global, "kernel access to host memory");
  EXPECT_REPORT(host_reads_device, "host access to device memory\n  the host touches \"u\"\\(3\\).*mirror");
  EXPECT_REPORT(host_kernel_on_device, "host access to device memory in kernel \"tally\".*\"u\"");
  EXPECT_REPORT(library_reads_device, "host access to device memory.*\"u\"");
  EXPECT_REPORT(kernel_reads_host,
                "kernel access to host memory in kernel \"look up\".*iteration 0 touches \"table\"\\(0\\)");
  EXPECT_REPORT(captures_this, "kernel access to host memory in kernel \"step\".*HEDDLE_CLASS_LAMBDA");
}

template <class Shared>
void read_early(bool buggy) {
  const View<int*, Shared> shared("shared", 10);
  parallel_for("fill", 10, HEDDLE_LAMBDA(int i) { shared(i) = i; });
  if (!buggy) fence();
  EXPECT_EQ(shared(4), 4);
}

void write_under_a_copy(bool buggy) {
  const View<int*, SharedHostPinnedSpace> staging("staging", 10);
  const Vector<int> there("there", 10);
  deep_copy(Space(), there, staging);
  if (!buggy) Space().fence();
  staging(2) = 1;
}

TEST(CheckDeathTest, MissingFences) {
  EXPECT_REPORT(read_early<SharedSpace>,
                "missing fence\n  the host reads \"shared\"\\(4\\).*iteration 4 of kernel \"fill\".*fence\\(\\)");
  EXPECT_REPORT(read_early<SharedHostPinnedSpace>, "missing fence");
  EXPECT_REPORT(write_under_a_copy, "missing fence.*writes \"staging\"\\(2\\).*a copy");
}

/// The offset stays inside the allocation.
void one_extent_exceeded(bool buggy) {
  const View<int**, LayoutLeft> grid("grid", 4, 5);
  parallel_for("sweep", buggy ? 5 : 4, HEDDLE_LAMBDA(int i) { grid(i, 0) = 1; });
}

void pointer_past_the_end(bool buggy) {
  const Vector<int> cells("cells", 10);
  parallel_for("raw", buggy ? 11 : 10, HEDDLE_LAMBDA(int i) { cells.data()[i] = 1; });
}

void pointer_after_free(bool buggy) {
  Vector<int> cells("cells", 10);
  int* const raw = cells.data();
  if (buggy) cells = {};
  parallel_for("late", 10, HEDDLE_LAMBDA(int i) { raw[i] = 1; });
}

void slice_past_the_end(bool buggy) {
  const View<int**> grid("grid", 4, 5);
  parallel_for("rows", buggy ? 5 : 4, HEDDLE_LAMBDA(int i) { subview(grid, i, ALL)(0) = 1; });
}

TEST(CheckDeathTest, OutOfBounds) {
  EXPECT_REPORT(one_extent_exceeded,
                "in kernel \"sweep\"\n  iteration 4 asks for \"grid\"\\(4, 0\\).*dimension 0 is 4");
  EXPECT_REPORT(pointer_past_the_end, "iteration 10 writes byte 40 of \"cells\", which has 40 bytes");
  EXPECT_REPORT(pointer_after_free, "\"late\".*not allocated");
  EXPECT_REPORT(slice_past_the_end, "iteration 4 .*index 4 is outside dimension 0 of view \"grid\"");
}

template <class T>
void accumulate_into_bare(bool buggy) {
  const Vector<T> sums(view_alloc("sums", WithoutInitializing), 10);
  parallel_for("first", buggy ? 9 : 10, HEDDLE_LAMBDA(int i) { sums(i) = 0; });
  parallel_for("add", 10, HEDDLE_LAMBDA(int i) { sums(i) += 1; });
}

void count_into_bare(bool buggy) {
  const View<int> count(view_alloc("count", WithoutInitializing));
  if (!buggy) deep_copy(count, 0);
  parallel_for("count", 10, HEDDLE_LAMBDA(int) { atomic_inc(&count()); });
}

TEST(CheckDeathTest, UninitialisedReads) {
  EXPECT_REPORT(accumulate_into_bare<double>,
                "uninitialised memory in kernel \"add\"\n  iteration 9 reads \"sums\"\\(9\\)");
  EXPECT_REPORT(accumulate_into_bare<char>, "uninitialised");
  EXPECT_REPORT(count_into_bare, "uninitialised.*\"count\"");
}

}  // namespace heddle::test
