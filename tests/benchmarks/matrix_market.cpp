// How fast Matrix Market files of growing size are written, parsed, and read into a matrix.
#include <heddle/matrix_market.hpp>

#include <unistd.h>

#include <filesystem>

#include "race.hpp"

namespace heddle::benchmark::files {

namespace market = matrix_market;
using Step = void (*)(const std::string& path, const market::Contents& contents);

Race rate(int entries, Step step) {
  market::Contents contents{.rows = entries / 10, .columns = entries / 10};
  for (int k = 0; k < entries; ++k) {
    const std::uint64_t bits = detail::mix64(k + 1);
    contents.row_indices.push_back(static_cast<int>(bits % contents.rows));
    contents.column_indices.push_back(k / 10);
    contents.real.push_back(static_cast<double>(bits) * 0x1p-63 - 1);
  }
  const std::string path = "benchmark." + std::to_string(getpid()) + ".mtx";
  market::save(path, contents);
  const Race result{.ours = seconds_per_call(2, [&] { step(path, contents); }),
                    .bytes = static_cast<double>(std::filesystem::file_size(path))};
  std::filesystem::remove(path);
  return result;
}

const Cases cases([] {
  const std::pair<std::string, Step> steps[] = {
      {"save", [](const auto& path, const auto& contents) { market::save(path, contents); }},
      {"load", [](const auto& path, const auto& /*contents*/) { market::load(path); }},
      {"read_sparse", [](const auto& path, const auto& /*contents*/) { market::read_sparse(path); }}};
  for (const int entries : {100'000, 1'000'000, 10'000'000})
    for (const auto& step : steps)
      add_case("matrix_market/" + step.first + '/' + std::to_string(entries),
               [=] { return rate(entries, step.second); });
});

}  // namespace heddle::benchmark::files
