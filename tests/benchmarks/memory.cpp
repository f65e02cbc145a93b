// Allocation, and copies between the host and a GPU.
#include <sys/resource.h>

#include "native.hpp"

namespace heddle::benchmark::memory {

/// What the process has taken from the GPU, or the most that it has from the host.
double bytes_in_use() {
#ifdef HEDDLE_ENABLE_CUDA
  std::size_t free = 0, total = 0;
  native::check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(total - free);
#else
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
#endif
}

/// A million views of 1 byte to 16 MiB, 64 of them alive at a time. Fails if the second half takes much more memory.
Race churn() {
  constexpr int half = 500'000;
  View<char*> alive[64];
  std::uint64_t count = 0;
  const auto replace_one = [&] {
    const std::uint64_t bits = detail::mix64(++count);
    const Index bytes = 1 + static_cast<Index>((bits >> 20) % (std::uint64_t{1} << bits % 25));
    alive[(bits >> 8) % 64] = View<char*>(view_alloc("passing", WithoutInitializing), bytes);
  };
  seconds_per_call(half, replace_one);
  const double halfway = bytes_in_use();
  const double seconds = seconds_per_call(half, replace_one);
  if (bytes_in_use() > halfway + 256e6) throw Error("memory grew.");
  return {.ours = seconds};
}

Race relayout(int n) {
  const View<double**, LayoutLeft> from("from", n, n);
  const View<double**, LayoutRight> to("to", n, n), want("want", n, n);
  fill_with_noise(from, 1);
  const Race result =
      race([&] { deep_copy(Space(), to, from); }, [&] { native::transpose(want.data(), from.data(), n); });
  require_same(to.data(), want.data(), to.size());
  return result.moving(16.0 * n * n);
}

#ifdef HEDDLE_ENABLE_CUDA
/// The peer copies pinned memory.
Race mirror_copy(Index bytes, bool to_host) {
  const View<char*> device("device", bytes);
  const auto mirror = create_mirror_view(device);
  const View<char*, SharedHostPinnedSpace> pinned("pinned", bytes);
  char* const to = to_host ? pinned.data() : device.data();
  const char* const from = to_host ? device.data() : pinned.data();
  return race([&] { to_host ? deep_copy(mirror, device) : deep_copy(device, mirror); },
              [&] { native::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); })
      .moving(bytes);
}

/// The peer hands the same kind of memory to the runtime.
Race fresh_mirror(Index bytes) {
  const View<char*> device("device", bytes);
  return race(
      [&] { deep_copy(create_mirror_view(device), device); },
      [&] { native::check(cudaMemcpy(create_mirror_view(device).data(), device.data(), bytes, cudaMemcpyDefault)); });
}
#endif

const Cases cases([] {
  add_case("memory/churn", churn);
  for (const int n : {1000, 4001, on_gpu ? 9600 : 4800})
    add_case("memory/relayout/" + std::to_string(n), [=] { return relayout(n); });
#ifdef HEDDLE_ENABLE_CUDA
  for (const Index bytes : {1 << 14, 1 << 16, 1 << 21, 1 << 24, 1 << 28}) {
    const std::string size = std::to_string(bytes);
    add_case("memory/upload/" + size, [=] { return mirror_copy(bytes, false); });
    add_case("memory/download/" + size, [=] { return mirror_copy(bytes, true); });
    add_case("memory/fresh_mirror/" + size, [=] { return fresh_mirror(bytes); });
  }
#endif
});

}  // namespace heddle::benchmark::memory
