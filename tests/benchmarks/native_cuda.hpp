#pragma once
#include <thrust/iterator/counting_iterator.h>

#include <cub/cub.cuh>

namespace native {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw heddle::Error(cudaGetErrorString(status));
}

inline unsigned blocks(long count, int per_block) { return static_cast<unsigned>((count + per_block - 1) / per_block); }

template <class I, class Body>
__global__ void for_each_kernel(I count, Body body) {
  if (const I i = static_cast<I>(blockIdx.x) * blockDim.x + threadIdx.x; i < count) body(i);
}

template <class I, class Body>
void for_each(I count, const Body& body) {
  for_each_kernel<<<blocks(count, 256), 256>>>(count, body);
}

template <class Body>
__global__ void for_each_2d_kernel(int rows, int columns, Body body) {
  const int i = blockIdx.y * 8 + threadIdx.y, j = blockIdx.x * 32 + threadIdx.x;
  if (i < rows && j < columns) body(i, j);
}

template <class Body>
void for_each_2d(int rows, int columns, const Body& body) {
  for_each_2d_kernel<<<dim3(blocks(columns, 32), blocks(rows, 8)), dim3(32, 8)>>>(rows, columns, body);
}

/// In blocks small enough to reach every processor.
template <class Body>
void for_each_spread(int count, const Body& body) {
  const int threads = count < 1 << 15 ? 32 : 256;
  for_each_kernel<<<blocks(count, threads), threads>>>(count, body);
}

template <class T>
struct alignas(16) Pack {
  T items[16 / sizeof(T)];
};

template <class T>
__global__ void triad_kernel(T* a, const T* b, const T* c, long count) {
  constexpr int width = 16 / sizeof(T);
  const long first = (blockIdx.x * 256L + threadIdx.x) * width;
  if (first + width <= count) {
    Pack<T> x = *reinterpret_cast<const Pack<T>*>(b + first);
    const Pack<T> y = *reinterpret_cast<const Pack<T>*>(c + first);
    for (int k = 0; k < width; ++k) x.items[k] += T(3) * y.items[k];
    *reinterpret_cast<Pack<T>*>(a + first) = x;
  } else {
    for (long i = first; i < count; ++i) a[i] = b[i] + T(3) * c[i];
  }
}

template <class T>
void triad(T* a, const T* b, const T* c, long count) {
  triad_kernel<<<blocks(count * sizeof(T), 256 * 16), 256>>>(a, b, c, count);
}

/// Calls a CUB routine with storage that was allocated once.
template <class Call>
void with_storage(const Call& call) {
  std::size_t bytes = std::size_t{1} << 28;
  static void* const storage = heddle::allocate_raw(bytes);
  check(call(storage, bytes));
}

/// Where a kernel leaves a result for the host.
template <class T>
T* pinned() {
  static auto* const slot = static_cast<T*>(heddle::allocate_raw<heddle::SharedHostPinnedSpace>(sizeof(T)));
  return slot;
}

inline void wait() { check(cudaStreamSynchronize(nullptr)); }

template <class T>
T await(const T* result) {
  wait();
  return *result;
}

struct Add {
  template <class T>
  __device__ T operator()(T a, const T& b) const {
    return a += b;
  }
};

template <class T = double, class Term>
T sum(int count, const Term& term) {
  with_storage([&](void* storage, std::size_t bytes) {
    return cub::DeviceReduce::TransformReduce(storage, bytes, thrust::counting_iterator(0), pinned<T>(), count, Add(),
                                              term, T());
  });
  return await(pinned<T>());
}

template <class T, class Body>
struct FromZero {
  Body add;

  __device__ T operator()(int i) const {
    T value{};
    add(i, value);
    return value;
  }
};

/// `add(i, value)` adds to a T, whose zero is `T()`.
template <class T, class Body>
T accumulate(int count, const Body& add) {
  return sum<T>(count, FromZero<T, Body>{add});
}

inline long argmin(const double* x, int count) {
  with_storage([&](void* storage, std::size_t bytes) {
    return cub::DeviceReduce::ArgMin(storage, bytes, x, pinned<double>(), pinned<long>(), count);
  });
  return await(pinned<long>());
}

inline void exclusive_sum(const int* in, int* out, int count) {
  with_storage(
      [&](void* storage, std::size_t bytes) { return cub::DeviceScan::ExclusiveSum(storage, bytes, in, out, count); });
}

/// Each block counts in shared memory.
template <class T>
__global__ void histogram_kernel(T* bins, int bin_count, const int* keys, int count) {
  extern __shared__ unsigned own[];
  for (int bin = threadIdx.x; bin < bin_count; bin += 256) own[bin] = 0;
  __syncthreads();
  for (long i = blockIdx.x * 256 + threadIdx.x; i < count; i += gridDim.x * 256) atomicAdd(own + keys[i], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < bin_count; bin += 256) atomicAdd(bins + bin, static_cast<T>(own[bin]));
}

template <class T>
void histogram(T* bins, int bin_count, const int* keys, int count) {
  check(cudaMemsetAsync(bins, 0, bin_count * sizeof(T)));
  histogram_kernel<<<1024, 256, bin_count * sizeof(unsigned)>>>(bins, bin_count, keys, count);
}

template <class T>
__host__ __device__ void atomic_add([[maybe_unused]] T* target, [[maybe_unused]] T value) {
  HEDDLE_ON_DEVICE(atomicAdd(target, value);)
}

/// A row goes to `Threads` threads: part of a warp, or a block.
template <int Threads>
__global__ void row_sums_kernel(double* out, const double* a, int rows, int columns) {
  const long row = min((blockIdx.x * static_cast<long>(blockDim.x) + threadIdx.x) / Threads, rows - 1L);
  double total = 0;
  for (int j = threadIdx.x % Threads; j < columns; j += Threads) total += a[row * columns + j];
  if constexpr (Threads > 32)
    total = cub::BlockReduce<double, Threads>().Sum(total);
  else
    for (int distance = Threads / 2; distance > 0; distance /= 2) total += __shfl_down_sync(~0U, total, distance);
  if (threadIdx.x % Threads == 0) out[row] = total;
}

inline void row_sums(double* out, const double* a, int rows, int columns) {
  if (rows < 4096)
    row_sums_kernel<1024><<<rows, 1024>>>(out, a, rows, columns);
  else if (columns < 128)
    row_sums_kernel<8><<<blocks(rows, 32), 256>>>(out, a, rows, columns);
  else
    row_sums_kernel<32><<<blocks(rows, 8), 256>>>(out, a, rows, columns);
}

static __global__ void transpose_kernel(double* __restrict__ out, const double* __restrict__ in, int n) {
  __shared__ double tile[32][33];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < 32; step += 8)
    if (const int y = threadIdx.y + step; left + x < n && top + y < n) tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
#pragma unroll
  for (int step = 0; step < 32; step += 8)
    if (const int y = threadIdx.y + step; top + x < n && left + y < n) out[(left + y) * n + top + x] = tile[x][y];
}

inline void transpose(double* out, const double* in, int n) {
  transpose_kernel<<<dim3(blocks(n, 32), blocks(n, 32)), dim3(32, 8)>>>(out, in, n);
}

static __global__ void blur_kernel(double* __restrict__ out, const double* __restrict__ in, int n) {
  __shared__ double tile[34][34];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32;
#pragma unroll
  for (int step = 0; step < 34 * 34; step += 256) {
    const int point = step + threadIdx.y * 32 + threadIdx.x, x = point % 34, y = point / 34;
    if (y < 34 && left + x < n && top + y < n) tile[y][x] = in[(top + y) * n + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int step = 1; step <= 32; step += 8) {
    const int x = threadIdx.x + 1, y = threadIdx.y + step;
    if (left + x < n - 1 && top + y < n - 1)
      out[(top + y) * n + left + x] = tile[y - 1][x - 1] + tile[y - 1][x] + tile[y - 1][x + 1] + tile[y][x - 1] +
                                      tile[y][x] + tile[y][x + 1] + tile[y + 1][x - 1] + tile[y + 1][x] +
                                      tile[y + 1][x + 1];
  }
}

/// The sum of each 3 x 3 neighbourhood.
inline void blur(double* out, const double* in, int n) {
  blur_kernel<<<dim3(blocks(n - 2, 32), blocks(n - 2, 32)), dim3(32, 8)>>>(out, in, n);
}

}  // namespace native
