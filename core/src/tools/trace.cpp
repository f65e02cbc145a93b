#include "trace.hpp"

#include <heddle/base/runtime.hpp>

#include <stdio_ext.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cinttypes>
#include <cstring>

namespace heddle::tools {
namespace {

/// The length of the well-formed UTF-8 character that starts the text, or zero.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::uint32_t least[] = {0x80, 0x800, 0x10000};
  const bool is_surrogate = 0xD800 <= code && code < 0xE000;
  return code >= least[length - 2] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/// A byte that is not UTF-8 is taken for Latin-1.
std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte < ' ' || byte == '"' || byte == '\\' ? 0 : character_length(text);
    char escape[8];
    std::snprintf(escape, sizeof(escape), "\\u%04x", byte);
    quoted += length == 0 ? std::string_view(escape) : text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return quoted + '"';
}

/// Written as an integer, as the program's locale may spell a decimal point as a comma.
std::string microseconds(double seconds) { return std::to_string(static_cast<std::int64_t>(seconds * 1e9)) + "e-3"; }

std::string with_suffix(std::string path, const std::string& suffix) {
  return path.insert(path.ends_with(".json") ? path.rfind('.') : path.size(), '.' + suffix);
}

}  // namespace

Trace::Trace(const std::string& path)
    : path_(detail::rank_in_job() == 0 ? path : with_suffix(path, std::to_string(detail::rank_in_job()))),
      file_(nullptr, &std::fclose),
      process_(getpid()) {
  open();
}

void Trace::open() {
  file_.reset(std::fopen(path_.c_str(), "we"));
  if (!file_)
    detail::fail("HEDDLE_TRACE names \"%s\", which cannot be written: %s.", path_.c_str(), std::strerror(errno));
  std::fputs(R"({"traceEvents":[)", file_.get());
}

void Trace::enter_child() {
  if (file_) __fpurge(file_.get());
  file_.reset();
  process_ = getpid();
  path_ = with_suffix(path_, "pid" + std::to_string(process_));
  named_lanes_.clear();
}

void Trace::open_event(std::string_view name, const char* category, char phase, double time, const Lane& lane) {
  if (!file_) open();
  const char* const separator = named_lanes_.empty() ? "\n" : ",\n";
  std::fputs(separator, file_.get());
  if (named_lanes_.insert(lane.id()).second)
    std::fprintf(file_.get(), R"({"name":"thread_name","ph":"M","pid":%d,"tid":%)" PRIu64 R"(,"args":{"name":%s}},%c)",
                 process_, lane.id(), json_string(lane.name()).c_str(), '\n');
  std::fprintf(file_.get(), R"({"name":%s,"cat":"%s","ph":"%c","ts":%s,"pid":%d,"tid":%)" PRIu64,
               json_string(name).c_str(), category, phase, microseconds(time - origin_).c_str(), process_, lane.id());
}

void Trace::add(const Timing& timing) {
  open_event(timing.name, timing.is_copy() ? "copy" : "kernel", 'X', timing.period.start, timing.lane);
  std::fprintf(file_.get(), R"(,"dur":%s)", microseconds(timing.period.seconds).c_str());
  if (timing.is_copy())
    std::fprintf(file_.get(), R"(,"args":{"bytes":%zu,"route":%s})", timing.bytes, json_string(timing.route).c_str());
  std::fputc('}', file_.get());
}

void Trace::region(const std::string& name, bool opens) {
  open_event(name, "region", opens ? 'B' : 'E', Timer::now(), Lane::of_this_thread());
  std::fputc('}', file_.get());
}

void Trace::close() {
  if (!file_) return;
  std::fputs("\n]}\n", file_.get());
  const bool has_failed = std::ferror(file_.get()) != 0;
  if (std::fclose(file_.release()) != 0 || has_failed)
    detail::fail("the trace \"%s\" is incomplete: %s.", path_.c_str(), std::strerror(errno));
}

}  // namespace heddle::tools
