#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>

#include "support.hpp"

namespace heddle::test {
namespace {

namespace callbacks = Kokkos::Tools::Experimental;

std::string tool_log;
std::uint32_t logged_device = 0;

void log_event(const char* text) { (tool_log += text) += ' '; }
void log_begin(const char* label, std::uint32_t device, std::uint64_t* ticket) {
  log_event(label);
  logged_device = device;
  *ticket = 7;
}
void log_end(std::uint64_t ticket) { log_event(ticket == 7 ? "end" : "wrong"); }

struct DoesNothing {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

struct KokkosTools : ::testing::Test {
  void TearDown() override {
    callbacks::set_callbacks({});
    tool_log.clear();
  }
};

TEST_F(KokkosTools, HearOfKernelsAndFencesWithTheirQueuesUnlessPaused) {
  using Space = Kokkos::DefaultExecutionSpace;
  const Space queue = Kokkos::Experimental::partition_space(Space(), 1)[0];
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
  callbacks::set_begin_parallel_for_callback(log_begin);
  callbacks::set_end_parallel_for_callback(log_end);
  callbacks::set_begin_fence_callback(log_begin);
  callbacks::set_end_fence_callback(log_end);
  Kokkos::parallel_for("kernel", Kokkos::RangePolicy(queue, 0, 1), DoesNothing());
  EXPECT_EQ(logged_device, callbacks::device_id(queue));
  EXPECT_NE(logged_device, callbacks::device_id(Space()));

  callbacks::pause_tools();
  Kokkos::parallel_for("unheard", 1, DoesNothing());
  callbacks::resume_tools();

  Space().fence("one");
  EXPECT_EQ(callbacks::identifier_from_devid(logged_device).instance_id, 1U);
  Kokkos::fence("all");
  EXPECT_EQ(logged_device, callbacks::device_id_root<Space>());
  EXPECT_EQ(tool_log, "kernel end one end all end ");
}

TEST_F(KokkosTools, HearOfMemoryWithoutSlowingLaunches) {
  const auto log_block = [](Kokkos::Tools::SpaceHandle space, const char* label, const void*, std::uint64_t bytes) {
    log_event((space.name + (label + std::to_string(bytes))).c_str());
  };
  const bool is_profiled = detail::is_watched(detail::topic::kernels | detail::topic::regions);
  callbacks::set_allocate_data_callback(log_block);
  callbacks::set_deallocate_data_callback(log_block);
  EXPECT_EQ(detail::is_watched(detail::topic::kernels | detail::topic::regions), is_profiled);
  { const Kokkos::View<int*, Kokkos::HostSpace> view("View", 10); }
  EXPECT_EQ(tool_log, "HostView40 HostView40 ");
}

TEST_F(KokkosTools, HearOfWhatTheProgramAnnounces) {
  callbacks::set_create_profile_section_callback([](const char* name, std::uint32_t* id) { log_event(name), *id = 7; });
  callbacks::set_stop_profile_section_callback([](std::uint32_t id) { log_end(id); });
  callbacks::set_profile_event_callback(log_event);
  callbacks::set_push_region_callback(log_event);
  callbacks::set_declare_metadata_callback(
      [](const char* key, const char* value) { log_event(key), log_event(value); });
  callbacks::set_parse_args_callback([](int argc, char** argv) { log_event(argv[argc - 1]); });
  const Kokkos::Profiling::ScopedRegion region("region");
  const Kokkos::Profiling::ProfilingSection section("section");
  section.start();
  Kokkos::Profiling::markEvent("event");
  section.stop();
  Kokkos::Tools::declareMetadata("key", "value");
  Kokkos::Tools::parseArgs("program first  last");
  EXPECT_EQ(tool_log, "region section event end key value last ");
}

TEST_F(KokkosTools, HearOfDualViewsThatHaveTwoSides) {
  const auto log_side = [](const char* /*label*/, const void* /*data*/, bool is_device) {
    log_event(is_device ? "device" : "host");
  };
  callbacks::set_dual_view_modify_callback(log_side);
  callbacks::set_dual_view_sync_callback(log_side);
  const Kokkos::DualView<int*> dual("dual", 4);
  dual.modify_host();
  dual.sync_device();
  dual.sync_device();
  EXPECT_EQ(tool_log, dual.view_host().data() == dual.view_device().data() ? "" : "host device ");
}

TEST_F(KokkosTools, StartAndEndWithTheRuntimeAndTakeItsFlags) {
  callbacks::set_init_callback(
      [](int, std::uint64_t, std::uint32_t, Kokkos::Profiling::KokkosPDeviceInfo*) { log_event("init"); });
  callbacks::set_parse_args_callback([](int argc, char** argv) { log_event(argc == 3 ? argv[2] : "wrong"); });
  callbacks::set_finalize_callback([] { log_event("finalize"); });
  std::string words[] = {"program", "--kokkos-tools-args=\"a b\"", "--kokkos-disable-warnings",
                         "--kokkos-tune-internals=no"};
  char* argv[] = {words[0].data(), words[1].data(), words[2].data(), words[3].data(), nullptr};
  int argc = 4;
  Kokkos::initialize(argc, argv);
  EXPECT_EQ(argc, 1);
  EXPECT_FALSE(Kokkos::show_warnings() || Kokkos::tune_internals());
  Kokkos::finalize();
  EXPECT_EQ(tool_log, "init b finalize ");
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());

  Kokkos::initialize();
  EXPECT_TRUE(Kokkos::show_warnings());
  EXPECT_THROW(Kokkos::InitializationSettings().set_map_device_id_by("chance"), Error);
}

TEST(KokkosHwloc, BindsAThreadToEachCoreOfAMapping) {
  namespace hwloc = Kokkos::hwloc;
  ASSERT_TRUE(hwloc::available());
  unsigned threads = 2, nodes = 0, cores_per_node = 0;
  std::pair<unsigned, unsigned> cores[2];
  hwloc::thread_mapping("test", false, threads, nodes, cores_per_node, cores);
  EXPECT_EQ(cores[0] == cores[1], nodes * cores_per_node == 1);
  for (unsigned k = 0; k < 2; ++k) {
    const auto expected = cores[k];
    EXPECT_EQ(hwloc::bind_this_thread(2, cores), k);
    EXPECT_EQ(hwloc::get_this_thread_coordinate(), expected);
  }
  EXPECT_EQ(hwloc::bind_this_thread(2, cores), ~0U);
  EXPECT_TRUE(hwloc::unbind_this_thread());
  EXPECT_THROW(hwloc::thread_mapping("test", false, threads, ++nodes, cores_per_node, cores), Error);
}

}  // namespace
}  // namespace heddle::test
