#include "tests/sim/support/cpu_blas.h"

#include <array>
#include <cmath>
#include <thread>

#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {
namespace {

const Floats left_factor{1, 2, 3, 4};
const Floats right_factor{5, 6, 7, 8};

Floats cblas_product(int layout, int op_a, int lda = 2) {
  Floats c(4, NAN);
  cpu_blas("cblas_sgemm", layout, op_a, as_is, 2, 2, 2, 1.0F, left_factor.data(), lda,
           right_factor.data(), 2, 0.0F, c.data(), 2);
  return c;
}

double fortran_product(const char* op_a, int ld) {
  const std::array<double, 2> x{3, 4};
  const int one = 1;
  const int two = 2;
  double c = 2;
  cpu_blas("dgemm_", op_a, "n", &one, &one, &two, &c, x.data(), &ld, x.data(), &two, &x[0], &c,
           &one);
  return c;
}

TEST(CpuBlas, MultipliesThroughEachInterface) {
  expect_clean(on_cpu("", [] {
    EXPECT_EQ(cblas_product(by_columns, as_is), (Floats{23, 34, 31, 46}));
    EXPECT_EQ(cblas_product(by_rows, as_is), (Floats{19, 22, 43, 50}));
    EXPECT_EQ(cblas_product(by_rows, conjugated), (Floats{26, 30, 38, 44}));
    EXPECT_EQ(fortran_product("c", 2), 56);

    Floats c{1, 1, 1};
    cpu_blas("cblas_sgemm_batch_strided", by_rows, as_is, as_is, 1, 1, 1, 2.0F, left_factor.data(),
             1, 3, right_factor.data(), 1, 0, 1.0F, c.data(), 1, 2, 2);
    EXPECT_EQ(c, (Floats{11, 1, 41}));
    const std::uint16_t bits = 0x4040;
    for (const auto& [name, value] : {std::pair{"f16f16f32", 2.125F}, {"bf16bf16f32", 3.0F}}) {
      cpu_blas(std::string("cblas_gemm_") + name, by_columns, as_is, as_is, 1, 1, 1, 1.0F, &bits, 1,
               &bits, 1, 0.0F, c.data(), 1);
      EXPECT_EQ(c[0], value * value);
    }
  }));
}

TEST(CpuBlas, TheIntegerGemmSwapsSignsWithTheLayoutAndAddsOffsets) {
  expect_clean(on_cpu("", [] {
    using Pair = std::array<int, 2>;
    const auto outer = [](int layout, int offset_kind) {
      const std::array<std::uint8_t, 2> a{255, 1};
      const std::uint8_t b = 254;
      const Pair offsets{1000, 2000};
      const int ld = layout == by_rows ? 1 : 2;
      Pair c{};
      cpu_blas("cblas_gemm_s8u8s32", layout, as_is, as_is, offset_kind, 2, 1, 1, 1.0F, a.data(), ld,
               std::int8_t{2}, &b, 1, std::int8_t{-1}, 0.0F, c.data(), ld, offsets.data());
      return c;
    };
    EXPECT_EQ(outer(by_columns, 173), (Pair{253 + 1000, 3 * 253 + 1000}));
    EXPECT_EQ(outer(by_columns, 172), (Pair{253 + 1000, 3 * 253 + 2000}));
    EXPECT_EQ(outer(by_rows, 172), (Pair{257 * -3 + 1000, 3 * -3 + 2000}));
    EXPECT_EQ(outer(by_rows, 171), (Pair{257 * -3 + 1000, 3 * -3 + 1000}));
  }));
}

TEST(CpuBlas, NamesTheFirstBadArgumentAndLeavesCAlone) {
  const Transcript run = on_cpu("", [] {
    EXPECT_EQ(fortran_product("x", 0), 2);
    EXPECT_EQ(fortran_product("T", 1), 2);
    EXPECT_TRUE(std::isnan(cblas_product(by_rows, as_is, 1)[0]));
    EXPECT_TRUE(std::isnan(cblas_product(0, as_is, 1)[0]));
  });
  expect_clean(run);
  for (const char* line :
       {"DGEMM  parameter number 1 ", "DGEMM  parameter number 8 ",
        "Parameter 9 to routine cblas_sgemm", "Parameter 1 to routine cblas_sgemm"}) {
    EXPECT_TRUE(run.contains(line));
  }
}

TEST(CpuBlas, CanAcceptBadArguments) {
  const Transcript run = on_cpu(gemm_fault(R"("action": "accept_bad_arguments")"),
                                [] { EXPECT_EQ(fortran_product("T", 1), 2); });
  expect_clean(run);
  EXPECT_FALSE(run.contains("illegal value"));
}

TEST(CpuBlas, TakesTheFaultsOfAGpuScenario) {
  const std::string fault =
      gemm_fault(R"("action": "wrong_element", "when": {"layout": "row", "op_b": ["t", "c"]})");
  expect_clean(simulate(scenario_text("amd", fault), [] {
    EXPECT_EQ(cblas_product(by_rows, flipped)[3], 44 + 1);
    EXPECT_EQ(cblas_product(by_rows, as_is)[3], 50);
    EXPECT_EQ(cblas_product(by_columns, flipped)[3], 53);
  }));
}

TEST(CpuBlas, SeesCallsThatOverlap) {
  expect_clean(on_cpu(gemm_fault(R"("action": "wrong_element", "when": {"in_flight": 1})"), [] {
    EXPECT_EQ(fortran_product("t", 2), 56);
    EXPECT_EQ(fortran_product("t", 2), 56);
    const std::jthread rival([](const std::stop_token& stop) {
      const Floats x(1 << 18);
      Floats c(x.size());
      while (!stop.stop_requested()) {
        cpu_blas("cblas_sgemm", by_rows, as_is, as_is, 512, 512, 512, 1.0F, x.data(), 512, x.data(),
                 512, 0.0F, c.data(), 512);
      }
    });
    // If the two never overlap, the run times out and fails.
    while (fortran_product("t", 2) != 57) {
      std::this_thread::yield();
    }
  }));
}

TEST(CpuBlas, ItsScenarioHasNoGpu) {
  const Transcript run =
      launch({"healthy-cpu", "--", "sh", "-c", "cd $GPUVET_SIM_ROOT; echo * usr/lib/*"});
  EXPECT_TRUE(
      run.contains("etc run usr usr/lib/libgpuvet_sim_blas.so usr/lib/libgpuvet_sim_engine.so\n"));
}

}  // namespace
}  // namespace gpuvet::sim
