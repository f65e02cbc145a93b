// A tool for Kokkos's interface, which prints what it hears.
#include <cstdint>
#include <cstdio>

struct Space {
  char name[64];
};

extern "C" {
void kokkosp_init_library(int /*order*/, std::uint64_t /*version*/, std::uint32_t /*devices*/, void* /*details*/) {
  std::puts("init");
}
void kokkosp_finalize_library() { std::puts("finalize"); }
void kokkosp_begin_parallel_for(const char* label, std::uint32_t /*device*/, std::uint64_t* id) {
  std::printf("for %s\n", label);
  *id = 7;
}
void kokkosp_end_parallel_for(std::uint64_t id) { std::printf("end %d\n", static_cast<int>(id)); }
void kokkosp_begin_parallel_reduce(const char* /*label*/, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
  std::puts("reduce");
}
void kokkosp_push_profile_region(const char* name) { std::printf("push %s\n", name); }
void kokkosp_pop_profile_region() { std::puts("pop"); }
void kokkosp_deallocate_data(Space /*space*/, const char* label, const void* /*data*/, std::uint64_t bytes) {
  std::printf("free %s %d\n", label, static_cast<int>(bytes));
}
void kokkosp_begin_deep_copy(Space /*to_space*/, const char* to, const void* /*to_data*/, Space /*from_space*/,
                             const char* from, const void* /*from_data*/, std::uint64_t bytes) {
  std::printf("copy %s %s %d\n", to, from, static_cast<int>(bytes));
}
}
