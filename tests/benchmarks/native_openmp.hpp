#pragma once
#include <omp.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace native {

inline void wait() {}

template <class I, class Body>
void for_each(I count, Body body) {
#pragma omp parallel for simd firstprivate(body)
  for (I i = 0; i < count; ++i) body(i);
}

template <class Body>
void for_each_2d(int rows, int columns, Body body) {
#pragma omp parallel for firstprivate(body)
  for (int i = 0; i < rows; ++i) {
#pragma omp simd
    for (int j = 0; j < columns; ++j) body(i, j);
  }
}

/// For a body with atomics or long loops of its own.
template <class Body>
void for_each_spread(int count, Body body) {
#pragma omp parallel for firstprivate(body)
  for (int i = 0; i < count; ++i) body(i);
}

template <class T>
void triad(T* a, const T* b, const T* c, long count) {
  for_each(count, [=](long i) { a[i] = b[i] + T(3) * c[i]; });
}

template <class Term>
double sum(int count, Term term) {
  double total = 0;
#pragma omp parallel for simd reduction(+ : total) firstprivate(term)
  for (int i = 0; i < count; ++i) total += term(i);
  return total;
}

/// `add(i, a, b, c)` adds to three sums, whose total is returned.
template <bool InParallel, class Add>
double three_sums(int begin, int end, Add add) {
  double a = 0, b = 0, c = 0;
  if constexpr (InParallel) {
#pragma omp parallel for simd reduction(+ : a, b, c) firstprivate(add)
    for (int i = begin; i < end; ++i) add(i, a, b, c);
  } else {
#pragma omp simd reduction(+ : a, b, c)
    for (int i = begin; i < end; ++i) add(i, a, b, c);
  }
  return a + b + c;
}

/// `add(i, value)` adds to a T, whose zero is `T()`.
template <class T, class Add>
T accumulate(int count, Add add) {
  T total{};
#pragma omp parallel
  {
    T own{};
#pragma omp for nowait
    for (int i = 0; i < count; ++i) add(i, own);
#pragma omp critical
    total += own;
  }
  return total;
}

inline long argmin(const double* x, int count) {
  long best = 0;
#pragma omp parallel
  {
    long own = 0;
    double least = x[0];
#pragma omp for nowait
    for (int i = 0; i < count; ++i)
      if (x[i] < least) least = x[own = i];
#pragma omp critical
    if (least < x[best] || (least == x[best] && own < best)) best = own;
  }
  return best;
}

inline void exclusive_sum(const int* in, int* out, int count) {
  std::vector<int> totals(omp_get_max_threads());
#pragma omp parallel
  {
    const long own = omp_get_thread_num(), threads = omp_get_num_threads();
    const long begin = count * own / threads, end = count * (own + 1) / threads;
    int running = 0;
    for (long i = begin; i < end; ++i) running += in[i];
    totals[own] = running;
#pragma omp barrier
    running = 0;
    for (long earlier = 0; earlier < own; ++earlier) running += totals[earlier];
    for (long i = begin; i < end; ++i) {
      out[i] = running;
      running += in[i];
    }
  }
}

template <class T>
void histogram(T* bins, int bin_count, const int* keys, int count) {
  std::fill_n(bins, bin_count, 0);
#pragma omp parallel for reduction(+ : bins[ : bin_count])
  for (int i = 0; i < count; ++i) bins[keys[i]] += 1;
}

template <class T>
void atomic_add(T* target, T value) {
#pragma omp atomic
  *target += value;
}

inline void row_sums(double* out, const double* a, int rows, int columns) {
#pragma omp parallel for
  for (long row = 0; row < rows; ++row) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (int j = 0; j < columns; ++j) total += a[row * columns + j];
    out[row] = total;
  }
}

inline void transpose(double* out, const double* in, int n) {
#pragma omp parallel for collapse(2)
  for (long top = 0; top < n; top += 32)
    for (long left = 0; left < n; left += 32)
      for (long i = top; i < std::min<long>(top + 32, n); ++i)
        for (long j = left; j < std::min<long>(left + 32, n); ++j) out[i * n + j] = in[j * n + i];
}

/// The sum of each 3 x 3 neighbourhood.
inline void blur(double* out, const double* in, int n) {
#pragma omp parallel for
  for (long row = 1; row < n - 1; ++row) {
#pragma omp simd
    for (long at = row * n + 1; at < row * n + n - 1; ++at)
      out[at] = in[at - n - 1] + in[at - n] + in[at - n + 1] + in[at - 1] + in[at] + in[at + 1] + in[at + n - 1] +
                in[at + n] + in[at + n + 1];
  }
}

}  // namespace native
