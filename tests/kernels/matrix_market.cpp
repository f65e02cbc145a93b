#include <heddle/matrix_market.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "sparse.hpp"

namespace heddle::test {

namespace market = matrix_market;
namespace fs = std::filesystem;
using market::Symmetry;

Sums parsed(const std::string& text) {
  const market::Contents contents = market::parse(text, "file");
  Sums all;
  for (std::size_t k = 0; k < contents.size(); ++k)
    all[{contents.row_indices[k], contents.column_indices[k]}] +=
        Exact(contents.real[k], contents.imaginary.empty() ? 0 : contents.imaginary[k]);
  return all;
}

std::string file_of(const std::string& kind, const std::string& rest) {
  return "%%MatrixMarket matrix " + kind + "\n" + rest;
}

TEST(MatrixMarket, ReadsEveryFormatFieldAndSymmetry) {
  EXPECT_EQ(parsed(file_of("coordinate integer general", "2 3 3\n2 3 -4\n1 1 5\n2 3 1\n")),
            (Sums{{{0, 0}, 5}, {{1, 2}, -3}}));
  EXPECT_EQ(parsed(file_of("coordinate pattern symmetric", "2 2 2\n1 2\n2 2")),
            (Sums{{{0, 1}, 1}, {{1, 0}, 1}, {{1, 1}, 1}}));
  EXPECT_EQ(parsed(file_of("coordinate complex hermitian", "2 2 1\n2 1 1 2\n")),
            (Sums{{{0, 1}, {1, -2}}, {{1, 0}, {1, 2}}}));
  EXPECT_EQ(parsed(file_of("array real general", "2 2\n1\n2\n3\n4\n")),
            (Sums{{{0, 0}, 1}, {{1, 0}, 2}, {{0, 1}, 3}, {{1, 1}, 4}}));
  EXPECT_EQ(parsed(file_of("array complex symmetric", "2 2\n1 0\n2 1\n3 0\n")),
            (Sums{{{0, 0}, 1}, {{1, 0}, {2, 1}}, {{0, 1}, {2, 1}}, {{1, 1}, 3}}));
  EXPECT_EQ(parsed(file_of("array real skew-symmetric", "3 3\n1\n2\n3\n")),
            (Sums{{{1, 0}, 1}, {{2, 0}, 2}, {{2, 1}, 3}, {{0, 1}, -1}, {{0, 2}, -2}, {{1, 2}, -3}}));
  EXPECT_EQ(parsed(file_of("array real general", "0 5")), Sums());
}

TEST(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  const Sums wanted{{{0, 0}, 12}, {{1, 0}, -0.25}, {{1, 1}, 0}};
  for (const char* end : {"\n", "\r\n", "\r", " \t\n\n"}) {
    std::string text = "\xEF\xBB\xBF";
    for (const char* line : {"%%matrixmarket  MATRIX\tCoordinate Real GENERAL", "", "  % caf\xC3\xA9", " 2\t2  3",
                             "+1 1 +12.", "% between", "2 1 -2.5D-1 % after", "2 2 0.0-100"})
      (text += line) += end;
    EXPECT_EQ(parsed(text + "\x1A"), wanted);
  }
}

TEST(MatrixMarket, ReadsFortransExponents) {
  EXPECT_EQ(
      market::parse(file_of("array real general", "6 1\n1.5-100\n-.15+101\n+1.5D+3\n15d-1\n1.5Q0\n4.9-324"), "file")
          .real,
      (std::vector{1.5e-100, -1.5e100, 1.5e3, 1.5, 1.5, 4.9e-324}));
}

TEST(MatrixMarket, DuplicatesMayCancelOnAHermitianDiagonal) {
  EXPECT_EQ(parsed(file_of("coordinate complex hermitian", "1 1 2\n1 1 1 2\n1 1 1 -2\n")), (Sums{{{0, 0}, 2}}));
}

TEST(MatrixMarket, UnsoundContentsAreNotWritten) {
  using enum market::Format;
  using enum market::Field;
  const std::pair<market::Contents, const char*> faults[] = {
      {{coordinate, real, Symmetry::general, -1, 2}, "-1 rows"},
      {{coordinate, real, Symmetry::general, 2, 2, {0}, {}, {1}}, "needs a row and a column"},
      {{coordinate, complex, Symmetry::general, 2, 2, {0}, {0}, {1}}, "imaginary"},
      {{coordinate, real, Symmetry::general, 2, 2, {0}, {2}, {1}}, "outside"},
      {{coordinate, integer, Symmetry::general, 2, 2, {0}, {0}, {1.5}}, "1.5"},
      {{coordinate, real, Symmetry::skew_symmetric, 2, 2, {0}, {0}, {not_a_number}}, "skew-symmetric"},
      {{array, real, Symmetry::general, 2, 1, {1, 0}, {0, 0}, {1, 2}}, "Row 0, column 0"},
      {{array, real, Symmetry::general, 2, 1, {0}, {0}, {1}}, "Row 1, column 0"}};
  for (const auto& fault : faults) EXPECT_TRUE(refuses({fault.second}, [&] { market::format(fault.first); }));
}

TEST(MatrixMarket, AFaultGivesItsLineAndCause) {
  const auto general = [](const std::string& rest) { return file_of("coordinate real general", rest); };
  const std::array<std::string, 3> faults[] = {
      {"", "line 1", "empty"},
      {"2 2 1\n", "line 1", "starts with %%MatrixMarket"},
      {"\x1F\x8B\x08", "line 1", "gunzip"},
      {file_of("coordinate quaternion general", ""), "line 1", "\"quaternion\" is not one of: real, integer"},
      {file_of("array pattern general", "1 1\n"), "line 1", "pattern"},
      {general("% only\n"), "line 2", "size"},
      {general("2 -2 0\n"), "line 2", "columns \"-2\" is outside"},
      {general("3000000000 1 0\n"), "line 2", "rows \"3000000000\" is outside"},
      {general("9 9 999999999999999\n1 1 1\n"), "line 2", "cannot fit"},
      {file_of("array real general", "2000000000 2000000000\n1\n"), "line 2", "cannot fit"},
      {file_of("coordinate real symmetric", "2 3 0\n"), "line 2", "square"},
      {general("2 2 1\r\n\r\n0 1 1\r\n"), "line 4", "row \"0\" is outside 1 to 2"},
      {general("2 2 1\n1 1.5 1\n"), "line 3", "not a whole number"},
      {general("2 2 1\n1 1 1,5\n"), "line 3", "decimal mark"},
      {general("2 2 1\n1 1 1e999\n"), "line 3", "beyond the range"},
      {general("2 2 1\n1 1 1e-400\n"), "line 3", "beyond the range"},
      {general("2 2 1\n1 1 2024-01\n"), "line 3", "not a number"},
      {general("2 2 1\n1 1 1.5-\n"), "line 3", "not a number"},
      {file_of("array integer general", "1 1\n9007199254740993\n"), "line 3", "more digits than a double"},
      {file_of("array integer general", "1 1\n18446744073709551616\n"), "line 3", "64 bits"},
      {file_of("array integer general", "1 1\n--1\n"), "line 3", "not a whole number"},
      {file_of("coordinate real skew-symmetric", "2 2 3\n1 1 0\n2 2 5\n2 1 1\n"), "line 4", "must be zero"},
      {file_of("coordinate pattern skew-symmetric", "2 2 1\n1 1\n"), "line 3", "must be zero"},
      {file_of("coordinate complex hermitian", "2 2 1\n1 1 1 1\n"), "line 3", "must be real"},
      {file_of("array complex hermitian", "2 2\n1 0\n1 1\n1 nan\n"), "line 5", "must be real"},
      {general("2 2 1\n1 1     \n"), "line 3", "value is missing"},
      {general("2 2 1\n1 1 1 2\n"), "line 3", "too many"},
      {general("2 2 2\n1 1 1.000000\n"), "line 3", "after 1 of its 2"},
      {general("2 2 1\n1 1 1\n2 2 1\n"), "line 4", "more entries"},
      {file_of("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 1\n"), "line 4", "both triangles"}};
  for (const auto& fault : faults)
    EXPECT_TRUE(refuses({fault[1].c_str(), fault[2].c_str()}, [&] { parsed(fault[0]); }));
  EXPECT_TRUE(refuses({"nowhere.mtx", "No such file"}, [] { market::load("nowhere.mtx"); }));
}

TEST(MatrixMarket, AMutatedFileIsReadSoundlyOrRefused) {
  const std::string originals[] = {
      file_of("coordinate complex hermitian", "% c\n4 4 3\n1 1 1 0\n4 2 -2.5e3 1\n3 2 7 .5\n"),
      file_of("array integer skew-symmetric", "3 3\r\n1\r\n-20\r\n3\r\n"),
      file_of("coordinate pattern general", "9 12 2\n9 12\n1 3")};
  constexpr std::string_view alphabet("0123456789 \n\r%-+.e\0\xFF", 20);
  int accepted = 0;
  for (int seed = 0; seed < 20000; ++seed) {
    Random random(seed);
    std::string text = originals[seed % 3];
    for (Index edits = random.between(1, 3); edits > 0; --edits) {
      const Index place = random.between(seed % 8 == 0 ? 0 : 40, static_cast<Index>(text.size()));
      text.replace(std::min<std::size_t>(place, text.size()), random.between(0, 2),
                   random.between(0, 1) * (seed % 16 == 1 ? 12 : 1), alphabet[random.between(0, 19)]);
    }
    // With no terminator, so that a sanitizer sees any read past the end.
    const std::vector<char> bytes(text.begin(), text.end());
    try {
      const market::Contents contents = market::parse({bytes.data(), bytes.size()}, "file");
      ++accepted;
      for (std::size_t k = 0; k < contents.size(); ++k) {
        ASSERT_LT(static_cast<unsigned>(contents.row_indices.at(k)), contents.rows) << seed;
        ASSERT_LT(static_cast<unsigned>(contents.column_indices.at(k)), contents.columns) << seed;
      }
    } catch (const Error& error) {
      ASSERT_NE(std::strstr(error.what(), "file, line "), nullptr) << error.what();
    }
  }
  EXPECT_GT(accepted, 500);
}

class MatrixFile : public testing::Test {
 protected:
  MatrixFile() { fs::create_directory(folder); }
  ~MatrixFile() override { fs::remove_all(folder); }

  static std::string bytes_of(const std::string& name) {
    return (std::ostringstream() << std::ifstream(name, std::ios::binary).rdbuf()).str();
  }
  Index file_count() const { return std::distance(fs::directory_iterator(folder), {}); }
  bool run_in_folder(const std::string& command) const {
    return std::system(("cd '" + folder + "' && " + command).c_str()) == 0;
  }

  template <class T>
  void check_extremes() const {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values{Limits::lowest(), Limits::max(), Limits::min(), static_cast<T>(Limits::max() / 3), T(0)};
    if constexpr (!Limits::is_integer)
      values.insert(values.end(), {T(-0.0), T(T(1) / 3), Limits::denorm_min(), T(Limits::min() / 3), Limits::infinity(),
                                   T(-Limits::infinity()), Limits::quiet_NaN()});
    market::write(path, View<T*, HostSpace>(values.data(), values.size()));
    const auto found = market::read_dense<T, HostSpace>(path);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const auto read = static_cast<long double>(found(k, 0)), written = static_cast<long double>(values[k]);
      EXPECT_TRUE(std::isnan(written) ? std::isnan(read)
                                      : read == written && std::signbit(read) == std::signbit(written))
          << read << " for " << written;
    }
  }

  const std::string folder = testing::TempDir() + "heddle-" + std::to_string(getpid());
  const std::string path = folder + "/matrix.mtx";
  const market::Contents small{.rows = 1, .columns = 1, .row_indices = {0}, .column_indices = {0}, .real = {7}};
};

TEST_F(MatrixFile, WhatIsWrittenReadsBackTheSame) {
  for (const Symmetry symmetry :
       {Symmetry::general, Symmetry::symmetric, Symmetry::skew_symmetric, Symmetry::hermitian}) {
    Triplets entries{9, 9};
    for (Index k = 0; k < 8; ++k) {
      const Exact z(rough<double>(k) / 3, rough<double>(k + 9) * 1e-300);
      entries.add(k + 1, k / 2, z);
      entries.add(k / 2, k + 1,
                  symmetry == Symmetry::skew_symmetric ? -z
                  : symmetry == Symmetry::hermitian    ? std::conj(z)
                                                       : z);
    }
    const market::WriteOptions options{.symmetry = symmetry, .comment = "two\n1 1 1\rlines"};
    market::write(path, entries.as_given<Z, std::int64_t>(), options);
    EXPECT_EQ(market::load(path).symmetry, symmetry);
    market::write(path, market::read_dense<Z, Space>(path), options);
    Sums found = sums_of(market::read_sparse<Z, Space, std::int64_t>(path));
    std::erase_if(found, [](const auto& entry) { return entry.second == 0.0; });
    EXPECT_EQ(found, entries.sums());
  }
  market::write(path, Triplets{2, 3, {1}, {2}, {7}}.as_given<double>(), {.is_pattern = true});
  EXPECT_EQ(sums_of(market::read_sparse<double, Space>(path)), (Sums{{{1, 2}, 1}}));
}

TEST_F(MatrixFile, NothingIsLostInSilence) {
  market::write(path, to_view<double>({1.5, 1e300}));
  EXPECT_TRUE(refuses({"1.5", "row 1"}, [&] { market::read_dense<int, Space>(path); }));
  EXPECT_TRUE(refuses({"e+300", "row 2"}, [&] { market::read_dense<float, Space>(path); }));
  EXPECT_TRUE(refuses({"symmetric", "row 1, column 0"}, [&] {
    market::write(path, Triplets{2, 2, {0}, {1}, {7}}.as_given<double>(), {Symmetry::symmetric});
  }));
  EXPECT_EQ(market::load(path).real, (std::vector{1.5, 1e300}));
  EXPECT_TRUE(refuses({"/dev/full", "No space"}, [&] { market::write("/dev/full", to_view<double>({1})); }));
  std::ofstream(path) << file_of("array complex general", "1 1\n1 2\n");
  EXPECT_TRUE(refuses({"complex"}, [&] { market::read_dense<double, Space>(path); }));
  std::ofstream(path) << file_of("coordinate real general", "10000000 10000000 0\n");
  EXPECT_TRUE(refuses({"GB of memory"}, [&] { market::read_dense<double, Space>(path); }));
}

TEST_F(MatrixFile, EveryTypesExtremesReadBackExactly) {
  check_extremes<half_t>();
  check_extremes<float>();
  check_extremes<double>();
#ifndef __CUDACC__  // nvcc warns of any view of long double.
  check_extremes<long double>();
#endif
  check_extremes<std::int64_t>();
  check_extremes<std::uint64_t>();

  std::ofstream(path) << file_of("coordinate complex general", "1 2 3\n1 1 -0 -0\n1 2 1 inf\n1 2 1 0\n");
  market::write(path, market::read_sparse<complex<double>, Space, std::int64_t>(path));
  EXPECT_EQ(bytes_of(path), file_of("coordinate complex general", "1 2 2\n1 1 -0 -0\n1 2 2 inf\n"));
  market::write(path, market::read_dense<complex<double>, Space>(path));
  EXPECT_EQ(bytes_of(path), file_of("array complex general", "1 2\n-0 -0\n2 inf\n"));
}

TEST_F(MatrixFile, WhatTheTypeCannotHoldIsRefused) {
  const auto refused = [&]<class T>(T /*type*/, const char* kind, const char* rest, const char* value) {
    std::ofstream(path) << file_of(std::string("coordinate ") + kind, rest);
    return refuses({value, "does not fit"}, [&] { market::read_dense<T, HostSpace>(path); });
  };
  EXPECT_TRUE(refused(float{}, "real general", "1 1 1\n1 1 1e-60", "1e-60"));
  EXPECT_TRUE(refused(half_t{}, "real general", "1 1 1\n1 1 7e4", "70000"));
  EXPECT_TRUE(refused(float{}, "integer general", "1 1 1\n1 1 16777217", "16777217"));
  EXPECT_TRUE(refused(float{}, "real general", "1 1 2\n1 1 3e38\n1 1 3e38", "sum 6e+38"));
  EXPECT_TRUE(refused(std::int64_t{}, "real general", "1 1 1\n1 1 nan", "nan"));
  EXPECT_TRUE(refused(std::int64_t{}, "integer general", "1 1 1\n1 1 9223372036854775808", "9223372036854775808"));
  EXPECT_TRUE(refused(std::int64_t{}, "integer general", "1 1 2\n1 1 9223372036854775807\n1 1 1", "sum"));
  EXPECT_TRUE(refused(std::uint64_t{}, "integer skew-symmetric", "2 2 1\n2 1 1", "-1 in row 1, column 2"));
}

TEST_F(MatrixFile, AFailedWriteLeavesTheOldFileAndNothingElse) {
  market::save(path, small);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  auto* const handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const std::string& name : {path, path + ".new"}) {
    setrlimit(RLIMIT_FSIZE, &tight);
    const auto outcome =
        refuses({name.c_str(), "too large"}, [&] { market::save(name, small, std::string(200, 'c')); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_TRUE(outcome);
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(bytes_of(path), market::format(small));
  EXPECT_EQ(file_count(), 1);
  EXPECT_TRUE(refuses({"No such file"}, [&] { market::save(folder + "/none/matrix.mtx", small); }));
  EXPECT_TRUE(refuses({"directory"}, [&] { market::save(folder, small); }));
}

TEST_F(MatrixFile, WritingKeepsLinksAndPermissions) {
  const std::string link = folder + "/link", loop = folder + "/loop";
  fs::create_symlink("matrix.mtx", link);
  market::save(link, small);
  fs::permissions(path, fs::perms{0640});
  market::save(link, small, "again");
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(bytes_of(path), market::format(small, "again"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
  EXPECT_EQ(file_count(), 2);
  fs::create_symlink("loop", loop);
  EXPECT_TRUE(refuses({"symbolic links"}, [&] { market::save(loop, small); }));
}

TEST_F(MatrixFile, PipesAndStandardOutputAreWrittenDirectly) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  market::save("/dev/fd/" + std::to_string(ends[1]), small);
  close(ends[1]);
  EXPECT_EQ(market::load("/dev/fd/" + std::to_string(ends[0])).real, small.real);
  close(ends[0]);

  testing::internal::CaptureStdout();
  std::printf("before\n");
  market::save("/dev/stdout", small);
  std::printf("after\n");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "before\n" + market::format(small) + "after\n");
}

TEST_F(MatrixFile, AnArchiveGivesItsMainMatrix) {
  market::save(path, small);
  ASSERT_TRUE(
      run_in_folder("mkdir m && cp matrix.mtx m/m.mtx && echo b >m/m_b.mtx && tar cf main.tar m/m_b.mtx m/m.mtx && "
                    "tar cf one.tar matrix.mtx && tar cf two.tar matrix.mtx m/m_b.mtx && echo BZh9 >m.bz2"));
  EXPECT_EQ(market::load(folder + "/main.tar").real, small.real);
  EXPECT_EQ(market::load(folder + "/one.tar").real, small.real);
  EXPECT_TRUE(refuses({"tar archive with 2"}, [&] { market::load(folder + "/two.tar"); }));
  fs::resize_file(folder + "/one.tar", 520);
  EXPECT_TRUE(refuses({"cut short"}, [&] { market::load(folder + "/one.tar"); }));
  EXPECT_TRUE(refuses({"bzip2"}, [&] { market::load(folder + "/m.bz2"); }));
}

TEST_F(MatrixFile, GzipIsReadAndWritten) {
  const std::string packed = path + ".gz";
  // Longer than one of zlib's pieces.
  const std::string comment(200'000, 'c');
  market::save(path, small, comment);
  ASSERT_TRUE(run_in_folder(
      "(head -c 30 matrix.mtx | gzip; tail -c +31 matrix.mtx | gzip) >members.gz && tar czf m.tar.gz matrix.mtx"));
#ifdef HEDDLE_ZLIB
  EXPECT_EQ(market::load(folder + "/members.gz").real, small.real);
  EXPECT_EQ(market::load(folder + "/m.tar.gz").real, small.real);
  market::save(packed, small, comment);
  EXPECT_TRUE(run_in_folder("gzip -dc matrix.mtx.gz | cmp - matrix.mtx"));
  std::string bytes = bytes_of(packed);
  for (const std::size_t size : {std::size_t{2}, bytes.size() / 2, bytes.size() - 1}) {
    std::ofstream(packed) << bytes.substr(0, size);
    EXPECT_TRUE(refuses({"cut short"}, [&] { market::load(packed); }));
  }
  bytes[bytes.size() - 6] ^= 1;
  std::ofstream(packed) << bytes;
  EXPECT_TRUE(refuses({"damaged"}, [&] { market::load(packed); }));
#else
  EXPECT_TRUE(refuses({"without zlib"}, [&] { market::load(folder + "/members.gz"); }));
  EXPECT_TRUE(refuses({"without zlib"}, [&] { market::save(packed, small); }));
#endif
}

}  // namespace heddle::test
