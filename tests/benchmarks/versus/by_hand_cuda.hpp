// What a specialist would write for the kernels of kernels.cpp, in CUDA and CUB.
#pragma once
#include <thrust/iterator/counting_iterator.h>
#include <cstring>
#include <cub/cub.cuh>

namespace native {

inline constexpr size_t workspace_bytes = size_t(1) << 30;
inline void* workspace() {
  static void* memory = [] {
    void* p;
    cudaMalloc(&p, workspace_bytes);
    return p;
  }();
  return memory;
}
template <class T>
T* result_slot() {
  static T* slot = [] {
    T* p;
    cudaMallocHost(&p, sizeof(T));
    return p;
  }();
  return slot;
}
inline unsigned blocks(long n, int per_block) { return unsigned((n + per_block - 1) / per_block); }

__global__ void touch_kernel(double* a, int n) {
  if (int i = blockIdx.x * 256 + threadIdx.x; i < n) a[i] += 1;
}
inline void touch(double* a, int n) { touch_kernel<<<blocks(n, 256), 256>>>(a, n); }
inline void wait() { cudaStreamSynchronize(nullptr); }

template <class T>
struct alignas(16) Pack {
  T v[16 / sizeof(T)];
};
template <class T>
__global__ void triad_kernel(Pack<T>* a, const Pack<T>* b, const Pack<T>* c) {
  const long i = blockIdx.x * 256L + threadIdx.x;
  Pack<T> x = b[i], y = c[i];
  for (int k = 0; k < int(16 / sizeof(T)); ++k) x.v[k] += T(3) * y.v[k];
  a[i] = x;
}
template <class T>
void triad(T* a, const T* b, const T* c, long n) {
  triad_kernel<<<blocks(n * sizeof(T) / 16, 256), 256>>>((Pack<T>*)a, (const Pack<T>*)b, (const Pack<T>*)c);
}

struct Product {
  const double *x, *y;
  __device__ double operator()(int i) const { return x[i] * y[i]; }
};
inline double dot(const double* x, const double* y, int n) {
  size_t bytes = workspace_bytes;
  cub::DeviceReduce::TransformReduce(workspace(), bytes, thrust::counting_iterator<int>(0), result_slot<double>(), n,
                                     cuda::std::plus<>(), Product{x, y}, 0.0);
  wait();
  return *result_slot<double>();
}
inline float sum(const float* x, int n) {
  size_t bytes = workspace_bytes;
  cub::DeviceReduce::Sum(workspace(), bytes, x, result_slot<float>(), n);
  wait();
  return *result_slot<float>();
}
inline long argmin(const double* x, int n) {
  size_t bytes = workspace_bytes;
  cub::DeviceReduce::ArgMin(workspace(), bytes, x, result_slot<double>(), result_slot<long>(), n);
  wait();
  return *result_slot<long>();
}
inline void exclusive_sum(const int* in, int* out, int n) {
  size_t bytes = workspace_bytes;
  cub::DeviceScan::ExclusiveSum(workspace(), bytes, in, out, n);
}

__global__ void stencil_kernel(double* __restrict__ out, const double* __restrict__ in, int n) {
  const int i = blockIdx.x * 128 + threadIdx.x, j = blockIdx.y * 2 + threadIdx.y;
  if (i < 1 || j < 1 || i >= n - 1 || j >= n - 1) return;
#pragma unroll
  for (int step = 0; step < 4; ++step) {
    const int k = blockIdx.z * 4 + step, at = (k * n + j) * n + i;
    if (k >= 1 && k < n - 1)
      out[at] = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n] - 6 * in[at];
  }
}
inline void stencil(double* out, const double* in, int n) {
  stencil_kernel<<<dim3(blocks(n, 128), blocks(n, 2), blocks(n, 4)), dim3(128, 2)>>>(out, in, n);
}

__global__ void transpose_kernel(double* out, const double* in, long n) {
  __shared__ double tile[32][33];
  for (int r = threadIdx.y; r < 32; r += 8)
    tile[r][threadIdx.x] = in[(blockIdx.y * 32 + r) * n + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int r = threadIdx.y; r < 32; r += 8)
    out[(blockIdx.x * 32 + r) * n + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][r];
}
inline void relayout(double* out, const double* in, int n) {
  transpose_kernel<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(out, in, n);
}

__global__ void row_sums_kernel(double* out, const double* a, int columns) {
  const long row = blockIdx.x * 8L + threadIdx.y;
  double total = 0;
  for (int j = threadIdx.x; j < columns; j += 32) total += a[row * columns + j];
  for (int d = 16; d; d /= 2) total += __shfl_down_sync(~0u, total, d);
  if (threadIdx.x == 0) out[row] = total;
}
inline void row_sums(double* out, const double* a, int rows, int columns) {
  row_sums_kernel<<<rows / 8, dim3(32, 8)>>>(out, a, columns);
}

__global__ void scatter_kernel(double* bins, const int* index, int n) {
  if (int i = blockIdx.x * 256 + threadIdx.x; i < n) atomicAdd(bins + index[i], 1.0);
}
inline void scatter(double* bins, const int* index, int n) { scatter_kernel<<<blocks(n, 256), 256>>>(bins, index, n); }

inline void zeroed_temporary(size_t bytes) {
  static cudaMemPool_t pool = [] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    cudaMemPool_t made;
    cudaMemPoolCreate(&made, &properties);
    unsigned long long keep = ~0ull;
    cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &keep);
    return made;
  }();
  void* p;
  cudaMallocFromPoolAsync(&p, bytes, pool, nullptr);
  cudaMemsetAsync(p, 0, bytes);
  touch((double*)p, 256);
  cudaFreeAsync(p, nullptr);
}
inline void upload(void* device, const void* host, size_t bytes) {
  static void* pinned = [&] {
    void* p;
    cudaMallocHost(&p, bytes);
    std::memcpy(p, host, bytes);
    return p;
  }();
  cudaMemcpy(device, pinned, bytes, cudaMemcpyHostToDevice);
}

}  // namespace native
