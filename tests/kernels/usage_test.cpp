#include "kernels/compile/usage.h"

#include <gtest/gtest.h>

namespace gpuvet::kernels {
namespace {

TEST(Usage, ReadsPtxasAndLeavesOutWhatAKernelCalls) {
  const char* const log = R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function 'first' for 'sm_90'
ptxas info    : Function properties for first
    40 bytes stack frame, 332 bytes spill stores, 300 bytes spill loads
ptxas info    : Used 168 registers, used 2 barriers, 40 bytes cumulative stack size, 16896 bytes smem
ptxas info    : Function properties for helper
    0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
ptxas info    : Compiling entry function 'second' for 'sm_90'
ptxas info    : Function properties for second
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 4 registers, 352 bytes cmem[0]
)";
  EXPECT_EQ(parse_usage(log, "sm_90"),
            (std::vector<Usage>{{"first", 168, 0, 16'896, 332, 2}, {"second", 4}}));
}

TEST(Usage, AddsAccumulatorsOnlyWhereTheyShareTheRegisterFile) {
  const char* const log = R"(k.hip:1:1: remark: Function Name: helper [-Rpass-analysis]
k.hip:1:1: remark:     Occupancy [waves/SIMD]: 0 [-Rpass-analysis]
k.hip:3:1: remark: Function Name: first [-Rpass-analysis]
k.hip:3:1: remark:     TotalSGPRs: 46 [-Rpass-analysis]
k.hip:3:1: remark:     VGPRs: 101 [-Rpass-analysis]
k.hip:3:1: remark:     AGPRs: 49 [-Rpass-analysis]
k.hip:3:1: remark:     Occupancy [waves/SIMD]: 3 [-Rpass-analysis]
k.hip:3:1: remark:     SGPRs Spill: 7 [-Rpass-analysis]
k.hip:3:1: remark:     VGPRs Spill: 5 [-Rpass-analysis]
k.hip:3:1: remark:     LDS Size [bytes/block]: 8704 [-Rpass-analysis]
)";
  EXPECT_EQ(parse_usage(log, "gfx90a"), (std::vector<Usage>{{"first", 153, 46, 8704, 20, 1, 3}}));
  EXPECT_EQ(parse_usage(log, "gfx908").at(0).registers, 101);
}

}  // namespace
}  // namespace gpuvet::kernels
