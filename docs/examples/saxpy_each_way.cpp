// y += a * x in Heddle and in each model that a program may come from. Those that this build has are run.
#include <Kokkos_Core.hpp>
#include <heddle/heddle.hpp>

#ifdef HAS_RAJA
#include <RAJA/RAJA.hpp>
#endif

void with_heddle(float a, const heddle::View<float*>& x, const heddle::View<float*>& y) {
  heddle::parallel_for("saxpy", y, HEDDLE_LAMBDA(int i) { y(i) += a * x(i); });
}

void with_transform(float a, const heddle::View<float*>& x, const heddle::View<float*>& y) {
  heddle::transform(y, HEDDLE_LAMBDA(float xi, float yi) { return a * xi + yi; }, x, y);
}

void with_kokkos(int n, float a, const Kokkos::View<float*>& x, const Kokkos::View<float*>& y) {
  Kokkos::parallel_for("saxpy", n, KOKKOS_LAMBDA(int i) { y(i) += a * x(i); });
}

#ifdef HEDDLE_ENABLE_CUDA
__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

void with_cuda(int n, float a, const float* x, float* y) { saxpy<<<(n + 255) / 256, 256>>>(n, a, x, y); }
#elif defined(_OPENMP) && !defined(HEDDLE_GPU_NAME)
#define HAS_OPENMP
void with_openmp(int n, float a, const float* x, float* y) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) y[i] += a * x[i];
}
#endif

#ifdef HAS_RAJA
void with_raja(int n, float a, const float* x, float* y) {
  RAJA::forall<RAJA::seq_exec>(RAJA::TypedRangeSegment<int>(0, n), [=](int i) { y[i] += a * x[i]; });
}
#endif

int main() {
  constexpr int n = 1000;
  const heddle::View<float*> x("x", n), y("y", n);
  heddle::deep_copy(x, 1.5F);
  with_heddle(2, x, y);
  with_transform(2, x, y);
  with_kokkos(n, 2, x, y);
  std::vector<void (*)(int, float, const float*, float*)> on_pointers;
#ifdef HEDDLE_ENABLE_CUDA
  on_pointers.push_back(with_cuda);
#endif
#ifdef HAS_OPENMP
  on_pointers.push_back(with_openmp);
#endif
#ifdef HAS_RAJA
  on_pointers.push_back(with_raja);
#endif
  for (const auto way : on_pointers) way(n, 2, x.data(), y.data());
  const float total = heddle::parallel_sum(y, HEDDLE_LAMBDA(int i) { return y(i); });
  return total == 3.0F * n * static_cast<float>(3 + on_pointers.size()) ? 0 : 1;
}
