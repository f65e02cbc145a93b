#include <heddle/matrix_market.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "sparse.hpp"

namespace heddle::test {

namespace market = matrix_market;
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
                             "+1 1 +12.", "% between", "2 1 -2.5D-1 % after", "2 2 1e-400"})
      (text += line) += end;
    EXPECT_EQ(parsed(text + "\x1A"), wanted);
  }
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
  ~MatrixFile() override { std::filesystem::remove(path); }

  const std::string path = testing::TempDir() + "heddle-" + std::to_string(getpid()) + ".mtx";
};

TEST_F(MatrixFile, WhatIsWrittenReadsBackTheSame) {
  using Z = complex<double>;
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

}  // namespace heddle::test
