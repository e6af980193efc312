#include <fmt/format.h>

#include "bench/gemm/gemm_sweep.h"
#include "loaders/eigen/target.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

struct Library {
  const char* vendor;
  const char* target;
  int not_supported;  // Its status for a problem that it has no kernel for.
  bool is_lt;
};

constexpr std::array libraries{
    Library{"nvidia", "cublas", 15, false}, Library{"nvidia", "cublaslt", 15, true},
    Library{"amd", "rocblas", 2, false}, Library{"amd", "hipblaslt", 7, true}};

class Refusals : public ProgramTest {
 protected:
  /// Returns each benchmark's check, and sets `code_`.
  std::vector<CaseResult> sweep(const Library& library, const std::string& fields,
                                const std::string& flags) {
    code_ = run_on(library.vendor, fields,
                   fmt::format("gpuvet bench --out r.json --target {} {}", library.target, flags))
                .code;
    return all_checks(result_in("r.json").runs.at(0));
  }

  /// A scenario field that makes the library refuse the calls that match `when`.
  static std::string refusing(const Library& library, const std::string& when) {
    return fmt::format(
        R"("faults": [{{"call": "gemm", "action": "fail", "status": {}, "when": {{{}}}}}])",
        library.not_supported, when);
  }

  int code_ = 0;
};

TEST_F(Refusals, ARefusedRequiredTypeFailsWithOneCause) {
  for (const Library& library : libraries) {
    SCOPED_TRACE(library.target);
    const auto checks = sweep(library, refusing(library, R"("type": "bf16")"),
                              "--shape 8x8x8 --shape 7x1x3 --dtype bf16 --dtype f32");
    EXPECT_EQ(code_, 1);
    ASSERT_EQ(checks.size(), 4);
    for (const CaseResult& check : {checks[0], checks[1]}) {
      EXPECT_EQ(check.finding, finding_class::contract);
      EXPECT_EQ(check.cause, "a required type is refused");
    }
    EXPECT_EQ(count(checks, Outcome::passed), 2);
  }
}

TEST_F(Refusals, ARefusedLayoutOrLargeSizeFails) {
  for (const Library& library : libraries) {
    for (const char* when : {R"("type": "bf16", "op_a": "n")", R"("m": {"min": 256})"}) {
      SCOPED_TRACE(std::string(library.target) + ' ' + when);
      const auto checks = sweep(library, refusing(library, when),
                                "--shape 256x16x16 --shape 257x15x3 --dtype bf16");
      EXPECT_EQ(checks.at(0).outcome, Outcome::failed);
      EXPECT_EQ(checks.at(1).outcome, library.is_lt ? Outcome::skipped : Outcome::failed);
    }
  }
}

TEST_F(Refusals, ARefusedOptionalTypeIsSkipped) {
  for (const auto& [library, architecture, type] : {std::tuple{libraries[0], "sm_75", "bf16"},
                                                    {libraries[1], "sm_80", "e4m3"},
                                                    {libraries[2], "gfx942", "e4m3fnuz"},
                                                    {libraries[3], "gfx1100", "f32"}}) {
    const auto checks = sweep(library,
                              fmt::format(R"("devices": [{{"architecture": "{}"}}], {})",
                                          architecture, refusing(library, R"("type": "bf16")")),
                              fmt::format("--shape 16x16x16 --dtype {} --dtype f16", type));
    ASSERT_EQ(checks.size(), 2) << architecture;
    EXPECT_EQ(checks[0].outcome, Outcome::skipped) << architecture;
    EXPECT_EQ(checks[1].outcome, Outcome::passed) << architecture;
  }
}

TEST_F(Refusals, AMissingFunctionDoesNotDropARequiredTypeFromTheDefaults) {
  for (const auto& [library, function] :
       {std::pair{libraries[0], "cublasGemmEx"}, {libraries[2], "rocblas_gemm_ex"}}) {
    const auto checks = sweep(library, fmt::format(R"("missing_symbols": ["{}"])", function), "");
    EXPECT_TRUE(checks.at(0).id.starts_with("gemm/bf16")) << function;
    EXPECT_EQ(checks.at(0).finding, finding_class::contract) << function;
  }
}

TEST(GemmBenchmark, RecordsItsTypeAndSkipReason) {
  const Target target = eigen_target();
  const std::unique_ptr<Backend> backend = target.load({});
  const GemmContext context(*backend, 0);
  const std::unique_ptr<Operands> operands = host_operands(context.site());
  const std::vector<bench::Benchmark> sweep = bench::gemm_sweep(
      context, *operands, backend->device_stacks().at(0), target,
      {.problems = {with_storage({.shape = {1, 1, 1 << 24}}),
                    with_storage({.dtype = DType::bf16, .shape = {8, 8, 8}}),
                    with_storage({.dtype = DType::f64, .shape = {1 << 30, 1 << 30, 8}})}});
  ASSERT_EQ(sweep.size(), 3);
  for (const auto& [benchmark, type, reason] : {std::tuple{sweep[0], "f32", SkipReason::not_run},
                                                {sweep[1], "bf16", SkipReason::not_applicable},
                                                {sweep[2], "f64", SkipReason::out_of_memory}}) {
    EXPECT_EQ(benchmark.description.check.gemm_type, type);
    try {
      benchmark.make_workload(1);
      ADD_FAILURE() << type << " was not refused";
    } catch (const Unsupported& refusal) {
      EXPECT_EQ(benchmark.judge_refusal(refusal).skip_reason, reason) << type;
    }
  }
}

}  // namespace
}  // namespace gpuvet::test
