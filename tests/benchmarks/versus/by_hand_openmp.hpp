// What a specialist would write for the kernels of kernels.cpp, in plain OpenMP.
#pragma once
#include <omp.h>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace native {

inline void touch(double* a, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) a[i] += 1;
}
inline void wait() {}
template <class T>
void triad(T* a, const T* b, const T* c, long n) {
#pragma omp parallel for simd
  for (long i = 0; i < n; ++i) a[i] = b[i] + T(3) * c[i];
}
inline double dot(const double* x, const double* y, int n) {
  double total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (int i = 0; i < n; ++i) total += x[i] * y[i];
  return total;
}
inline float sum(const float* x, int n) {
  float total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (int i = 0; i < n; ++i) total += x[i];
  return total;
}
inline long argmin(const double* x, int n) {
  long best = 0;
#pragma omp parallel
  {
    long mine = 0;
    double least = x[0];
#pragma omp for nowait
    for (int i = 0; i < n; ++i)
      if (x[i] < least) least = x[mine = i];
#pragma omp critical
    if (least < x[best]) best = mine;
  }
  return best;
}
inline void scan(const int* in, int* out, int n) {
  std::vector<int> totals(omp_get_max_threads());
#pragma omp parallel
  {
    const long me = omp_get_thread_num(), all = omp_get_num_threads(), begin = n * me / all, end = n * (me + 1) / all;
    int running = 0;
    for (long i = begin; i < end; ++i) running += in[i];
    totals[me] = running;
#pragma omp barrier
    running = 0;
    for (long t = 0; t < me; ++t) running += totals[t];
    for (long i = begin; i < end; ++i) out[i] = running, running += in[i];
  }
}
inline void stencil(double* out, const double* in, int n) {
#pragma omp parallel for collapse(2)
  for (int k = 1; k < n - 1; ++k)
    for (int j = 1; j < n - 1; ++j) {
      const long row = (long(k) * n + j) * n;
#pragma omp simd
      for (long at = row + 1; at < row + n - 1; ++at)
        out[at] = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n] - 6 * in[at];
    }
}
inline void transpose(double* out, const double* in, int n) {
#pragma omp parallel for
  for (long i0 = 0; i0 < n; i0 += 32)
    for (long j0 = 0; j0 < n; j0 += 32)
      for (long i = i0; i < i0 + 32; ++i)
        for (long j = j0; j < j0 + 32; ++j) out[i * n + j] = in[j * n + i];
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
inline void scatter(double* bins, const int* index, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    bins[index[i]] += 1;
  }
}
inline void zeroed_temporary(size_t bytes) {
  static void* kept = std::malloc(bytes);
  std::memset(kept, 0, bytes);
  touch((double*)kept, 256);
}

}  // namespace native
