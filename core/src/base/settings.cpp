// Settings from the environment, the command line and `initialize`, in rising order of precedence.
#include <heddle/base/runtime.hpp>

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace heddle {

namespace {

using Settings = InitializationSettings;

void check_num_threads(int count) {
  if (count < 1) detail::fail("the number of threads must be at least 1, not %d.", count);
}

void check_device_id(int id) {
  if (id < 0) detail::fail("a device id cannot be negative, as %d is.", id);
}

void check_mapping(const std::string& way) {
  if (way != "mpi_rank" && way != "random")
    detail::fail(R"(devices are mapped by "mpi_rank" or "random", not "%s".)", way.c_str());
}

}  // namespace

#define HEDDLE_DEFINE_SETTING(Type, name, check)                                  \
  Type InitializationSettings::get_##name() const { return name##_; }             \
  InitializationSettings& InitializationSettings::set_##name(const Type& value) { \
    check(value);                                                                 \
    name##_ = value;                                                              \
    has_##name##_ = true;                                                         \
    return *this;                                                                 \
  }
HEDDLE_DEFINE_SETTING(int, num_threads, check_num_threads)
HEDDLE_DEFINE_SETTING(int, device_id, check_device_id)
HEDDLE_DEFINE_SETTING(std::string, map_device_id_by, check_mapping)
HEDDLE_DEFINE_SETTING(bool, print_configuration, static_cast<void>)
HEDDLE_DEFINE_SETTING(std::string, tools_libs, static_cast<void>)
HEDDLE_DEFINE_SETTING(std::string, tools_args, static_cast<void>)
HEDDLE_DEFINE_SETTING(bool, tools_help, static_cast<void>)
HEDDLE_DEFINE_SETTING(bool, disable_warnings, static_cast<void>)
HEDDLE_DEFINE_SETTING(bool, tune_internals, static_cast<void>)
#undef HEDDLE_DEFINE_SETTING

namespace detail {
namespace {

void read_value(int& number, const char* source, const std::string& text) {
  const char* const last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || stop != last) fail("%s takes a whole number, not \"%s\".", source, text.c_str());
}

/// A flag with no value is on.
void read_value(bool& is_on, const char* source, const std::string& text) {
  const auto is = [&](const char* word) { return strcasecmp(text.c_str(), word) == 0; };
  is_on = is("") || is("1") || is("true") || is("yes");
  if (!is_on && !is("0") && !is("false") && !is("no")) fail("%s is true or false, not \"%s\".", source, text.c_str());
}

void read_value(std::string& words, const char* /*source*/, const std::string& text) {
  const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  words = is_quoted ? text.substr(1, text.size() - 2) : text;
}

template <class T>
struct Option {
  const char* flag;
  const char* variable;
  Settings& (Settings::*set)(const T&);
  bool (Settings::*has)() const;
  T (Settings::*get)() const;

  void read(Settings& settings, const char* source, const std::string& text) const {
    T value{};
    read_value(value, source, text);
    (settings.*set)(value);
  }
};

template <class Visit>
void for_each_option(const Visit& visit) {
#define HEDDLE_OPTION(Type, name, flag, variable) \
  visit(Option<Type>{flag, variable, &Settings::set_##name, &Settings::has_##name, &Settings::get_##name})
  HEDDLE_OPTION(int, num_threads, "--kokkos-num-threads", "KOKKOS_NUM_THREADS");
  HEDDLE_OPTION(int, device_id, "--kokkos-device-id", "KOKKOS_DEVICE_ID");
  HEDDLE_OPTION(std::string, map_device_id_by, "--kokkos-map-device-id-by", "KOKKOS_MAP_DEVICE_ID_BY");
  HEDDLE_OPTION(bool, print_configuration, "--kokkos-print-configuration", "KOKKOS_PRINT_CONFIGURATION");
  HEDDLE_OPTION(std::string, tools_libs, "--kokkos-tools-libs", "KOKKOS_TOOLS_LIBS");
  HEDDLE_OPTION(std::string, tools_args, "--kokkos-tools-args", "KOKKOS_TOOLS_ARGS");
  HEDDLE_OPTION(bool, tools_help, "--kokkos-tools-help", "KOKKOS_TOOLS_HELP");
  HEDDLE_OPTION(bool, disable_warnings, "--kokkos-disable-warnings", "KOKKOS_DISABLE_WARNINGS");
  HEDDLE_OPTION(bool, tune_internals, "--kokkos-tune-internals", "KOKKOS_TUNE_INTERNALS");
  // Heddle's own spellings come last, and so win in the environment.
  HEDDLE_OPTION(int, num_threads, "--heddle-num-threads", "HEDDLE_NUM_THREADS");
  HEDDLE_OPTION(int, device_id, "--heddle-device-id", "HEDDLE_DEVICE_ID");
#undef HEDDLE_OPTION
}

[[noreturn]] void exit_with_help() {
  std::puts("Heddle takes these flags, each as --flag=value, and these environment variables:");
  for_each_option([](const auto& option) { std::printf("  %-32s%s\n", option.flag, option.variable); });
  std::exit(EXIT_SUCCESS);
}

constinit int default_threads = 0;

Settings from_environment() {
  Settings found;
  if (default_threads != 0) found.set_num_threads(default_threads);
  for_each_option([&](const auto& option) {
    if (const char* text = std::getenv(option.variable); text != nullptr && *text != '\0')
      option.read(found, option.variable, text);
  });
  return found;
}

Settings& current() {
  static auto* const never_destroyed = new Settings(from_environment());
  return *never_destroyed;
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
  for_each_option([&](const auto& option) {
    if ((given.*option.has)()) (merged.*option.set)((given.*option.get)());
  });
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

int rank_in_job() { return first_set({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}); }

InitializationSettings take_flags(int& argc, char** argv) {
  InitializationSettings found;
  const auto take = [&](std::string_view argument) {
    const std::string_view name = argument.substr(0, argument.find('='));
    const std::string value(argument.substr(std::min(name.size() + 1, argument.size())));
    if (name == "--kokkos-help") exit_with_help();
    // Kokkos's other flags have no meaning here, and a program does not expect to see them again.
    bool is_taken = name.starts_with("--kokkos-");
    for_each_option([&](const auto& option) {
      if (name != option.flag) return;
      option.read(found, option.flag, value);
      is_taken = true;
    });
    return is_taken;
  };
  const int kept = static_cast<int>(std::remove_if(argv, argv + argc, take) - argv);
  if (kept < argc) argv[kept] = nullptr;
  argc = kept;
  return found;
}

StandardOutput& StandardOutput::operator<<(const char* text) {
  std::fputs(text, stdout);
  return *this;
}
StandardOutput& StandardOutput::operator<<(const std::string& text) { return *this << text.c_str(); }
StandardOutput& StandardOutput::operator<<(char character) { return *this << std::string(1, character); }
StandardOutput& StandardOutput::operator<<(int number) { return *this << std::to_string(number); }

}  // namespace detail
}  // namespace heddle
