// What a specialist would write for the kernels of kernels.cpp, in plain OpenMP.
#pragma once
#include <cstdlib>
#include <cstring>

#include "../native_openmp.hpp"

namespace native {

inline void touch(double* a, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) a[i] += 1;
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
/// A transpose whose side is a multiple of 32.
inline void relayout(double* out, const double* in, int n) {
#pragma omp parallel for
  for (long i0 = 0; i0 < n; i0 += 32)
    for (long j0 = 0; j0 < n; j0 += 32)
      for (long i = i0; i < i0 + 32; ++i)
        for (long j = j0; j < j0 + 32; ++j) out[i * n + j] = in[j * n + i];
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
