// Settings from the environment, the command line and `initialize`, in rising order of precedence.
#include <heddle/base/runtime.hpp>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace heddle {

InitializationSettings& InitializationSettings::set_num_threads(int count) {
  if (count < 1) detail::fail("the number of threads must be at least 1, not %d.", count);
  num_threads_ = count;
  return *this;
}

InitializationSettings& InitializationSettings::set_device_id(int id) {
  if (id < 0) detail::fail("a device id cannot be negative, as %d is.", id);
  device_id_ = id;
  return *this;
}

namespace detail {
namespace {

struct Option {
  const char* flag;
  const char* variable;
  InitializationSettings& (InitializationSettings::*set)(int);

  void apply(InitializationSettings& settings, const char* source, std::string_view text) const {
    int number = 0;
    const char* const last = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), last, number);
    if (error != std::errc() || stop != last)
      fail("%s takes a whole number, not \"%s\".", source, std::string(text).c_str());
    (settings.*set)(number);
  }
};

// Heddle's own spellings come last, and so win in the environment.
constexpr Option options[] = {
    {"--kokkos-num-threads", "KOKKOS_NUM_THREADS", &InitializationSettings::set_num_threads},
    {"--kokkos-device-id", "KOKKOS_DEVICE_ID", &InitializationSettings::set_device_id},
    {"--heddle-num-threads", "HEDDLE_NUM_THREADS", &InitializationSettings::set_num_threads},
    {"--heddle-device-id", "HEDDLE_DEVICE_ID", &InitializationSettings::set_device_id},
};

constinit int default_threads = 0;

InitializationSettings from_environment() {
  InitializationSettings found;
  if (default_threads != 0) found.set_num_threads(default_threads);
  for (const Option& option : options)
    if (const char* text = std::getenv(option.variable); text != nullptr && *text != '\0')
      option.apply(found, option.variable, text);
  return found;
}

InitializationSettings& current() {
  static InitializationSettings settings = from_environment();
  return settings;
}

int first_set(std::initializer_list<const char*> variables) {
  for (const char* variable : variables)
    if (const char* text = std::getenv(variable)) return std::max(std::atoi(text), 0);
  return 0;
}

}  // namespace

const InitializationSettings& settings() { return current(); }

void override_settings(const InitializationSettings& given) {
  InitializationSettings merged = from_environment();
  if (given.has_num_threads()) merged.set_num_threads(given.get_num_threads());
  if (given.has_device_id()) merged.set_device_id(given.get_device_id());
  current() = merged;
}

void set_default_threads(int count) {
  default_threads = count;
  if (!current().has_num_threads()) current().set_num_threads(count);
}

bool is_switched_on(const char* variable) {
  const char* const given = std::getenv(variable);
  const std::string_view text = given == nullptr ? "" : given;
  if (!text.empty() && text != "0" && text != "1") fail("%s is 0 or 1, not \"%s\".", variable, given);
  return text == "1";
}

int local_rank() {
  return first_set({"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK",
                    "PALS_LOCAL_RANKID", "FLUX_TASK_LOCAL_ID", "SLURM_LOCALID"});
}

int world_rank() { return first_set({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}); }

InitializationSettings take_flags(int& argc, char** argv) {
  InitializationSettings found;
  const auto take = [&](std::string_view argument) {
    const std::string_view name = argument.substr(0, argument.find('='));
    const std::string value(argument.substr(std::min(name.size() + 1, argument.size())));
    // A tool that loads another looks for it in the environment.
    if (name == "--kokkos-tools-libs") setenv("KOKKOS_TOOLS_LIBS", value.c_str(), 1);
    const auto* const option = std::ranges::find(options, name, &Option::flag);
    // Kokkos's other flags have no meaning here, and a program does not expect to see them again.
    if (option == std::end(options)) return name.starts_with("--kokkos-");
    option->apply(found, option->flag, value);
    return true;
  };
  const int kept = static_cast<int>(std::remove_if(argv, argv + argc, take) - argv);
  if (kept < argc) argv[kept] = nullptr;
  argc = kept;
  return found;
}

}  // namespace detail
}  // namespace heddle
