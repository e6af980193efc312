#include "core/text/text.h"
#include "results/format/result_file.h"
#include "tests/verdicts/vendors.h"

namespace gpuvet::test {
namespace {

class WorkloadVerdicts : public OnEachVendor {
 protected:
  WorkloadVerdicts() {
    write_file_atomically(
        path("layers.csv"),
        "name,count,m,n,k,dtype\nffn up,30,32,16,32,f16\nffn down,10,16,16,32,f16\n");
    write_file_atomically(path("mixed.csv"),
                          "name,m,n,k,dtype,batch,batch_api,activation\n"
                          "fused,16,16,32,f16,,,relu\n"
                          "heads,16,16,32,f16,2,pointer_array,\n");
    write_file_atomically(path("bias.csv"),
                          "name,count,m,n,k,dtype,epilogue\n"
                          "up,10,16,16,32,f16,bias\ndown,10,16,16,32,f16,\n");
  }
};

TEST_P(WorkloadVerdicts, TheGateNamesTheRowBehindASlowerTotal) {
  const std::string command =
      "gpuvet run --shapes layers.csv --filter custom.exact --budget 0 --target " + GetParam().blas;
  EXPECT_TRUE(contains(on("", command).out, ": this workload's GEMMs take"));
  run("gpuvet baseline save gpuvet-out");
  const Output output = on(gemm_fault("slow_down", R"(, "size": 20, "when": {"m": 32})"), command);
  EXPECT_EQ(output.code, 1);
  EXPECT_TRUE(contains(std::string(first_line(output.out)), "all of that is `ffn up`"));
  EXPECT_TRUE(contains(text_of("gpuvet-out/report.html"), "all of that is `ffn up`"));
}

TEST_P(WorkloadVerdicts, ARowThatEitherLibraryRunsIsCovered) {
  const std::string bench = "gpuvet bench --shapes mixed.csv --budget 0";
  const Output both = on("", bench);
  EXPECT_EQ(both.code, 0) << both.out;
  EXPECT_TRUE(contains(both.out, "in 1 call of `fused`"));
  const std::string only_blas = bench + " --target " + GetParam().blas;
  EXPECT_EQ(on("", only_blas).code, 3);
}

TEST_P(WorkloadVerdicts, InAnyLayoutARowIsNotExcusedByAnotherOfItsShape) {
  EXPECT_EQ(on("",
               "gpuvet bench --shape f32_col_NN_8x8x8 --shape f32_col_NN_8x8x8_relu --layout all "
               "--budget 0 --target " +
                   GetParam().blas)
                .code,
            3);
}

TEST_P(WorkloadVerdicts, AbLeavesOutOnlyANegligibleRowThatNeedsAMissingFeature) {
  const std::string& blas = GetParam().blas;
  const std::string& lt = GetParam().lt;
  const auto compare = [&](const char* command, const std::string& a, const std::string& b,
                           const char* file = "bias.csv") {
    return on("", fmt::format("gpuvet {} {} {} --shapes {} --budget 0 --threshold 50", command, a,
                              b, file));
  };
  for (const Output& output :
       {compare("ab", blas, blas), compare("ab", lt, blas), compare("ab", blas, lt)}) {
    EXPECT_EQ(output.code, 3) << output.out;
    EXPECT_TRUE(contains(output.out, "in 10 calls of `up`"));
  }
  EXPECT_EQ(compare("bisect --filter custom", lt, blas).code, 3);
  write_file_atomically(path("rare.csv"),
                        "name,count,m,n,k,dtype,epilogue\n"
                        "up,1,16,16,32,f16,bias\ndown,199,16,16,32,f16,\n");
  for (const Output& output :
       {compare("ab", blas, blas, "rare.csv"), compare("ab", lt, blas, "rare.csv"),
        compare("bisect --filter custom", lt, blas, "rare.csv")}) {
    EXPECT_EQ(output.code, 0) << output.out;
    EXPECT_TRUE(contains(std::string(first_line(output.out)), "99.5% of the FLOPs"));
  }
  EXPECT_TRUE(contains(compare("ab", blas, blas, "mixed.csv").out, "try the target " + lt));
  write_file_atomically(path("only.csv"), "m,n,k,dtype,epilogue\n16,16,32,f16,bias\n");
  EXPECT_EQ(compare("ab", lt, blas, "only.csv").code, 3);  // No row runs on both.
}

TEST_P(WorkloadVerdicts, TheWorkloadIsCheckedBeforeTheBuiltInSuites) {
  const Output output = on(
      "", "gpuvet conform --shapes bias.csv --filter 'custom*:arguments*' --out r.json --target " +
              GetParam().blas);
  EXPECT_EQ(output.code, 3);
  const std::vector<CaseResult> cases = read_result(path("r.json")).runs.at(0).cases;
  EXPECT_TRUE(cases.front().id.starts_with("custom"));
  EXPECT_TRUE(cases.back().id.starts_with("arguments"));
  EXPECT_EQ(std::ranges::count(cases, cases.front().id, &CaseResult::id), 1);
}

TEST_P(WorkloadVerdicts, AllTypesLeavesOutThoseThatARowCannotTake) {
  const std::string bench = "gpuvet bench --shapes bias.csv --budget 0 --target " + GetParam().lt;
  const Output output = on("", bench + " --dtype all");
  EXPECT_EQ(output.code, 0) << output.out << output.err;
  EXPECT_TRUE(contains(output.out, "f16: this workload's GEMMs take"));
  EXPECT_EQ(on("", bench + " --dtype f16 --dtype int8").code, 2);
}

TEST_P(WorkloadVerdicts, BurnNamesTheCallsThatItCannotMake) {
  write_file_atomically(path("gap.csv"),
                        "name,count,m,n,k,uncovered,uncovered_flops\n"
                        "up,3,16,16,32,,\ncublasZgemm,2,,,,complex types,100\n");
  const Output output = on("", "gpuvet burn --shapes gap.csv --duration 0.2");
  EXPECT_TRUE(contains(output.out, "gpuvet cannot make 2 calls")) << output.err;
}

INSTANTIATE_TEST_SUITE_P(, WorkloadVerdicts, both_vendors, testing::PrintToStringParamName());

using WorkloadOnCpu = ProgramTest;

TEST_F(WorkloadOnCpu, TheAdviceForAMissingTypeWorks) {
  write_file_atomically(path("w.csv"), "count,m,n,k,dtype\n3,8,8,8,bf16\n");
  const std::string command =
      "gpuvet run --shapes w.csv --filter custom --budget 0 --target blas@" +
      fake_blas("fortran_only");
  const Output refused = run(command);
  EXPECT_EQ(refused.code, 3);
  EXPECT_TRUE(contains(refused.out, "add --dtype f32"));
  const Output output = run(command + " --dtype f32");
  EXPECT_EQ(output.code, 0);
  EXPECT_TRUE(contains(output.out, "blas, f32: this workload's GEMMs take"));
}

}  // namespace
}  // namespace gpuvet::test
