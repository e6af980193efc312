#include "tests/loaders/sim_machine.h"

namespace gpuvet::test {
namespace {

using CpuBlas = SimMachineTest;

TEST_F(CpuBlas, TheFortranInterfaceIsEnough) {
  const Output output =
      run("gpuvet conform --filter '*7x5x3*:batched.*' --out r.json --target blas@" +
          fake_blas("fortran_only"));
  EXPECT_EQ(output.code, 0) << output.out;
  const std::vector<CaseResult> cases = result_in("r.json").runs.at(0).cases;
  EXPECT_GT(count(cases, Outcome::passed), 200);
  EXPECT_EQ(count(cases, Outcome::advisory), 48);  // It checks no arguments.
}

TEST_F(CpuBlas, ALibraryIsRejectedUnderAnotherTargetsName) {
  const Output output = run("gpuvet doctor --target blis@" + fake_blas("fortran_only"));
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.out, "(missing-symbol)"));
  EXPECT_TRUE(contains(output.out, "or      bli_info_get_version_str\n"));
}

TEST_F(CpuBlas, SixtyFourBitIntegersAreRefused) {
  EXPECT_TRUE(contains(run("gpuvet doctor --target openblas@" + fake_blas("wide_integers")).out,
                       "(wrong-integer-size)"));
  EXPECT_TRUE(contains(run("gpuvet doctor --target blas@" + fake_blas("like_ilp64")).out,
                       "(wrong-integer-size)"));
}

TEST_F(CpuBlas, WheelsAndOtherNamesAreFound) {
  for (const auto& [target, build, file] :
       {std::tuple{"openblas", "like_scipy",
                   "venv/lib/python3.12/site-packages/scipy.libs/libscipy_openblas-68440149.so"},
        {"mkl", "like_others", "venv/lib/libmkl_rt.so.2"},
        {"blis", "like_others", "usr/lib/libblis-mt.so.5"}}) {
    const std::string setup =
        fmt::format("export VIRTUAL_ENV=$R/venv; install -D {} {}", fake_blas(build), file);
    on({"cpu", "", setup}, fmt::format("gpuvet doctor --json --target {} >r.json", target));
    EXPECT_EQ(status_of(target), "usable") << target;
  }
}

TEST_F(CpuBlas, FlexiBlasNamesItsBackEnd) {
  EXPECT_TRUE(contains(run("gpuvet doctor --target blas@" + fake_blas("like_others")).out,
                       "FlexiBLAS 3.4.5 (back end OPENBLAS-OPENMP)"));
}

TEST_F(CpuBlas, AMissingDependencyIsNamed) {
  const Output output = run("gpuvet doctor --target blas@" + fake_blas("needs_dependency"));
  EXPECT_TRUE(contains(output.out, "(missing-dependency)"));
  EXPECT_TRUE(contains(output.out, "libgpuvet_unrelated.so was not found"));
}

TEST_F(CpuBlas, ALibraryWithNoVersionIsKnownByItsContents) {
  const auto stack_of = [&](const std::string& trait) {
    run("cp " + fake_blas(trait) + " lib.so; gpuvet doctor --json --target blas@lib.so >r.json");
    return result_in("r.json").runs.at(0).device_stack.stack;
  };
  EXPECT_EQ(stack_of("fortran_only"), stack_of("fortran_only"));
  EXPECT_NE(stack_of("fortran_only"), stack_of("scales_padding"));
}

}  // namespace
}  // namespace gpuvet::test
