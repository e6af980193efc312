#include <bit>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include "sim/gemm/compute/job.h"

namespace gpuvet::sim {
namespace {

float after_storing(Element element, float value) {
  round_trip<float>(element, {&value, 1});
  return value;
}

TEST(Elements, EveryShortFloatSurvivesARoundTrip) {
  for (const Element element : {Element::f16, Element::bf16}) {
    int nans = 0;
    for (unsigned number = 0; number <= UINT16_MAX; ++number) {
      auto pattern = static_cast<std::uint16_t>(number);
      auto* const bytes = reinterpret_cast<std::byte*>(&pattern);
      float value = 0;
      load<float>(element, bytes, {&value, 1});
      store<float>(element, {&value, 1}, bytes);
      nans += std::isnan(value) ? 1 : 0;
      ASSERT_TRUE(std::isnan(value) || pattern == number) << number;
    }
    EXPECT_EQ(nans, element == Element::f16 ? 2046 : 254);
  }
}

TEST(Elements, RoundToNearest) {
  EXPECT_EQ(after_storing(Element::f16, 2049), 2048);
  EXPECT_EQ(after_storing(Element::f16, -2051), -2052);
  EXPECT_EQ(after_storing(Element::f16, 65519), 65504);
  EXPECT_EQ(after_storing(Element::f16, 65520), INFINITY);
  EXPECT_EQ(after_storing(Element::f16, 0x1p-25F), 0);
  EXPECT_EQ(after_storing(Element::f16, 0x3p-25F), 0x1p-23F);
  EXPECT_EQ(after_storing(Element::bf16, 257), 256);
  EXPECT_EQ(after_storing(Element::bf16, 259), 260);
  EXPECT_EQ(after_storing(Element::i32, -2.5), -3);
  EXPECT_EQ(after_storing(Element::i8, 200), 127);
  EXPECT_TRUE(std::isnan(after_storing(Element::f16, NAN)));
  EXPECT_TRUE(std::isnan(after_storing(Element::bf16, std::bit_cast<float>(0x7f800001))));
}

/// Small whole numbers, so that every order of summation gives the same answer.
Matrix filled(std::vector<std::byte>& bytes, Element element, Coord shape, bool transposed) {
  const std::int64_t ld = shape.row + 1;
  const std::int64_t stride = ld * shape.column + 3;
  std::vector<double> values(stride * shape.batch);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<double>(i * i % 1009 % 7) - 3;
  }
  bytes.resize(values.size() * size_of(element));
  store<double>(element, values, bytes.data());
  return {bytes.data(), element, ld, stride, transposed};
}

double expected_at(const GemmJob& job, Coord coord) {
  const auto [batch_index, i, j] = coord;
  double sum = 0;
  for (std::int64_t p = 0; p < job.k; ++p) {
    sum += job.a.get(job.a.transposed ? Coord{batch_index, p, i} : Coord{batch_index, i, p}) *
           job.b.get(job.b.transposed ? Coord{batch_index, j, p} : Coord{batch_index, p, j});
  }
  return job.alpha * sum + job.beta * job.c.get(coord);
}

void expect_right(GemmJob job, Element input, Element output, int transposes) {
  std::array<std::vector<std::byte>, 4> bytes;
  job.a.transposed = (transposes & 1) != 0;
  job.b.transposed = (transposes & 2) != 0;
  job.a = filled(bytes[0], input, job.shape(GemmPart::a), job.a.transposed);
  job.b = filled(bytes[1], input, job.shape(GemmPart::b), job.b.transposed);
  job.c = filled(bytes[2], output, job.shape(GemmPart::c), false);
  job.d = filled(bytes[3], output, job.shape(GemmPart::c), false);
  multiply(job);
  for (std::int64_t column = 0; column < job.n * job.batch; ++column) {
    for (Coord coord{column / job.n, 0, column % job.n}; coord.row <= job.m; ++coord.row) {
      const bool is_padding = coord.row == job.m;
      ASSERT_EQ(job.d.get(coord), is_padding ? job.c.get(coord) : expected_at(job, coord))
          << job.m << 'x' << job.n << 'x' << job.k << ", transposes " << transposes;
    }
  }
}

TEST(GemmKernel, IsRightAcrossItsTilesBlocksAndSlices) {
  using enum Element;
  for (const auto& [input, output] :
       {std::pair{f32, f32}, {f64, f64}, {f16, f32}, {bf16, f32}, {i8, i32}}) {
    for (const auto& [m, n, k] : {std::array{1, 1, 1}, {259, 5, 3}, {3, 261, 2}, {9, 5, 515}}) {
      for (int transposes = 0; transposes < 4; ++transposes) {
        GemmJob job{.m = m, .n = n, .k = k, .batch = 2, .alpha = -2, .beta = 3};
        expect_right(job, input, output, transposes);
        job.accumulation = {.slice = 100, .first_slice = 4};
        expect_right(job, input, output, transposes);
      }
    }
  }
}

}  // namespace
}  // namespace gpuvet::sim
