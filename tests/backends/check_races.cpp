// The check back end on races between iterations and queues, and on reductions.
#include <cstdio>

#include "reports.hpp"

namespace heddle::test {

void smooth(bool buggy) {
  const Vector<double> u = counting("u", 100);
  const Vector<double> next = buggy ? u : Vector<double>("next", 100);
  parallel_for("smooth", Range<>(1, 99), HEDDLE_LAMBDA(int i) { next(i) = (u(i - 1) + u(i + 1)) / 2; });
}

void histogram(bool buggy) {
  const Vector<int> bins("bins", 4);
  parallel_for(
      "bin", 100, HEDDLE_LAMBDA(int i) {
        if (buggy)
          bins(i % 4) += 1;
        else
          atomic_inc(&bins(i % 4));
      });
}

void last_writer_wins(bool buggy) {
  const View<int> flag("flag");
  parallel_for("mark", 100, HEDDLE_LAMBDA(int i) { flag() = buggy ? i : 1; });
}

void transpose_in_place(bool buggy) {
  const View<float**> a("a", 9, 9);
  const View<float**> b = buggy ? a : View<float**>("b", 9, 9);
  parallel_for("flip", MDRangePolicy<Rank<2>>({0, 0}, {9, 9}), HEDDLE_LAMBDA(int i, int j) { b(i, j) = a(j, i); });
}

void shift_through_slices(bool buggy) {
  const Vector<double> u = counting("u", 100);
  const auto low = subview(u, pair(0, 50));
  const auto high = subview(u, buggy ? pair(49, 99) : pair(50, 100));
  parallel_for("shift", 50, HEDDLE_LAMBDA(int i) { high(i) = low(i); });
}

void through_a_pointer(bool buggy) {
  const Vector<char> text("text", 101);
  char* const raw = text.data();
  parallel_for("raw", 100, HEDDLE_LAMBDA(int i) { raw[i] = raw[buggy ? i + 1 : i] == 0 ? 'a' : 'b'; });
}

/// Only two iterations meet, and they run on one simulated thread.
void far_apart(bool buggy) {
  const Vector<int> cells("cells", 100000);
  parallel_for("far", 100000, HEDDLE_LAMBDA(int i) { cells(buggy && i == 256 ? 0 : i) += 1; });
}

struct Particle {
  int position, velocity;
};

void struct_members(bool buggy) {
  const Vector<Particle> particles("particles", 10);
  parallel_for(
      "push", 20, HEDDLE_LAMBDA(int i) {
        if (i < 10)
          particles(i).position += 1;
        else
          particles(i - 10).velocity += buggy ? particles(i - 10).position : 2;
      });
}

void deliberate(bool buggy) {
  const Vector<double> u = counting("u", 100);
  if (!buggy) allow_races(u);
  parallel_for("relax", Range<>(1, 99), HEDDLE_LAMBDA(int i) { u(i) = u(i - 1); });
}

void reset_beside_atomics(bool buggy) {
  const View<int> total("total");
  parallel_for(
      "count", 10, HEDDLE_LAMBDA(int i) {
        if (buggy && i == 0) total() = 0;
        atomic_inc(&total());
      });
}

TEST(CheckDeathTest, RacesBetweenIterations) {
  EXPECT_REPORT(reset_beside_atomics, "iteration 1 atomically updates .*iteration 0 wrote it");
  EXPECT_REPORT(
      smooth,
      "data race in kernel \"smooth\"\n  iteration 2 reads \"u\"\\(1\\),\n  and iteration 1 wrote it.*different view");
  EXPECT_REPORT(histogram, "\"bin\".*iteration 4 reads \"bins\"\\(0\\).*iteration 0 wrote it.*atomic_add");
  EXPECT_REPORT(last_writer_wins, "iteration 1 writes \"flag\"\\(\\).*iteration 0 wrote it");
  EXPECT_REPORT(transpose_in_place, "iteration \\(0, 1\\) reads \"a\"\\(1, 0\\).*iteration \\(1, 0\\) wrote it");
  EXPECT_REPORT(shift_through_slices, "iteration 49 reads \"u\"\\(49\\).*iteration 0 wrote it");
  EXPECT_REPORT(through_a_pointer, "iteration 1 writes byte 1 of \"text\".*iteration 0 read it");
  EXPECT_REPORT(far_apart, "iteration 256 reads \"cells\"\\(0\\).*iteration 0 wrote it");
  EXPECT_REPORT(struct_members, "iteration 10 reads \"particles\"\\(0\\)");
  EXPECT_REPORT(deliberate, "data race");
}

void two_queues(bool buggy) {
  const auto [first, second] = partition_space(Space(), 1, 1);
  const Vector<double> u = counting("u", 10);
  const Vector<double> v("v", 10);
  parallel_for("produce", Range<>(first, 0, 10), HEDDLE_LAMBDA(int i) { u(i) = 1; });
  (buggy ? second : first).fence();
  parallel_for("consume", Range<>(second, 0, 10), HEDDLE_LAMBDA(int i) { v(i) = u(i); });
}

void overwrite_under_a_reader(bool buggy) {
  const auto queues = partition_space(Space(), 1, 1);
  const Vector<double> u = counting("u", 10);
  for (const Space& queue : queues) deep_copy(queue, Vector<double>(view_alloc(queue, "copy"), 10), u);
  if (!buggy) queues[0].fence();
  deep_copy(queues[1], u, 0);
}

void result_on_another_queue(bool buggy) {
  const Space other = Space().split(1);
  const View<int> total("total");
  parallel_reduce("count", Range<>(other, 0, 10), HEDDLE_LAMBDA(int, int& sum) { ++sum; }, total);
  if (!buggy) other.fence();
  parallel_for("use", 1, HEDDLE_LAMBDA(int) { total() *= 2; });
}

TEST(CheckDeathTest, RacesBetweenQueues) {
  EXPECT_REPORT(two_queues,
                "between queues.*iteration 0 of kernel \"consume\".* reads \"u\"\\(0\\).*kernel \"produce\".*Fence");
  EXPECT_REPORT(overwrite_under_a_reader, "between queues.*\"u\".*a copy on queue [0-9]+ read it");
  EXPECT_REPORT(result_on_another_queue, "between queues.*\"total\".*\"count\"");
}

TEST(Check, CorrectProgramsRaiseNoAlarm) {
  const Vector<double> u = counting("u", 101);
  for (int colour = 0; colour < 2; ++colour)
    parallel_for(
        "red-black", 49,
        HEDDLE_LAMBDA(int k) { u(1 + colour + 2 * k) = (u(colour + 2 * k) + u(2 + colour + 2 * k)) / 2; });
  EXPECT_EQ(elements(u)[50], 50);

  const View<int> count("count");
  const Vector<int> kept(view_alloc("kept", WithoutInitializing), 100);
  parallel_for(
      "append", 100, HEDDLE_LAMBDA(int i) {
        int* const first = &kept(0);
        if (i % 3 == 0) first[atomic_fetch_inc(&count())] = i;
      });
  EXPECT_EQ(elements(kept)[33], 99);

  const Vector<double> bare(view_alloc("bare", WithoutInitializing), 10);
  const View<unsigned char*, SharedSpace> bytes(view_alloc("bytes", WithoutInitializing), 10);
  for (int i = 0; i < 10; ++i) bytes(i) = 127;
  int floors = 0;
  parallel_reduce(
      "stores", 10,
      HEDDLE_LAMBDA(int i, int& sum) {
        atomic_store(&bare(i), i);
        sum += floor(bytes(i) / 2.F);
      },
      floors);
  EXPECT_EQ(floors, 630);

  const View<int> lock("lock");
  parallel_for(
      "locked", 100, HEDDLE_LAMBDA(int) {
        while (atomic_exchange(&lock(), 1) != 0) {}
        memory_fence();
        count() += 1;
        memory_fence();
        atomic_store(&lock(), 0);
      });
  EXPECT_EQ(value_of(count), 134);
}

template <class T, class Right, class Body>
void reduce_with(bool buggy, const Body& body) {
  T result{};
  if (buggy)
    parallel_reduce("mixed up", 1000, body, result);
  else
    parallel_reduce("mixed up", 1000, body, Right(result));
}

void maximum_into_sum(bool buggy) {
  const Vector<double> u = counting("u", 1000);
  reduce_with<double, Max<double>>(buggy, HEDDLE_LAMBDA(int i, double& most) { most = fmax(most, u(i)); });
}

void minimum_into_sum(bool buggy) {
  reduce_with<int, Min<int>>(buggy, HEDDLE_LAMBDA(int i, int& least) { least = min(least, i + 5); });
}

void sum_into_maximum(bool buggy) {
  reduce_with<float, Max<float>>(!buggy, HEDDLE_LAMBDA(int i, float& sum) { sum += rough<float>(i); });
}

void member_into_sum(bool buggy) {
  Counts<2> result;
  parallel_reduce(
      "members", 1000,
      HEDDLE_LAMBDA(int i, Counts<2>& value) {
        value.count[0] += i;
        value.count[1] = buggy ? fmax(value.count[1], i) : value.count[1] + i;
      },
      result);
}

TEST(CheckDeathTest, BodiesThatDisagreeWithTheirReducers) {
  EXPECT_REPORT(maximum_into_sum, "disagrees with its reducer in kernel \"mixed up\".*Max<T>");
  EXPECT_REPORT(minimum_into_sum, "disagrees with its reducer");
  EXPECT_REPORT(sum_into_maximum, "disagrees with its reducer");
  EXPECT_REPORT(member_into_sum, "disagrees with its reducer in kernel \"members\"");
}

TEST(Check, ReductionsHaveTheirSideEffectsOnce) {
  const Vector<int> calls("calls", 50);
  int sum = 0;
  testing::internal::CaptureStdout();
  parallel_reduce(
      50,
      HEDDLE_LAMBDA(int i, int& partial) {
        partial += ++calls(i);
        if (i == 0) std::puts("once");
        std::fflush(stdout);
      },
      sum);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "once\n");
  EXPECT_EQ(sum, 50);
  EXPECT_EQ(elements(calls), std::vector(50, 1));
}

}  // namespace heddle::test
