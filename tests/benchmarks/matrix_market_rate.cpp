// How fast Matrix Market files of growing size are written, parsed, and read into a matrix.
// Usage: matrix_market_rate SCRATCH_FILE
#include <heddle/matrix_market.hpp>

#include <cstdio>
#include <filesystem>

#include "race.hpp"

namespace market = heddle::matrix_market;
using heddle::benchmark::seconds_per_call;

int main(int argc, char** argv) {
  if (argc != 2 || std::filesystem::exists(argv[1]))
    return std::fputs("Name a file that does not exist yet.\n", stderr), 1;
  const std::string path = argv[1];
  std::printf("  entries      MB   save   load  read_sparse (MB/s)\n");
  for (const int entries : {100'000, 1'000'000, 10'000'000}) {
    market::Contents contents{.rows = entries / 10, .columns = entries / 10};
    for (int k = 0; k < entries; ++k) {
      const std::uint64_t bits = heddle::detail::scramble(k + 1);
      contents.row_indices.push_back(static_cast<int>(bits % contents.rows));
      contents.column_indices.push_back(k / 10);
      contents.real.push_back(static_cast<double>(bits) * 0x1p-63 - 1);
    }
    const double seconds[] = {seconds_per_call(1, [&] { market::save(path, contents); }),
                              seconds_per_call(3, [&] { market::load(path); }),
                              seconds_per_call(3, [&] { market::read_sparse(path); })};
    const double megabytes = 1e-6 * static_cast<double>(std::filesystem::file_size(path));
    std::printf("%9d %7.0f %6.0f %6.0f %6.0f\n", entries, megabytes, megabytes / seconds[0], megabytes / seconds[1],
                megabytes / seconds[2]);
  }
  std::filesystem::remove(path);
}
