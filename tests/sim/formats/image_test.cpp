#include <gtest/gtest.h>

#include "sim/image/architectures.h"
#include "sim/image/module_image.h"

namespace gpuvet::sim {
namespace {

using Kernels = std::vector<KernelSymbol>;
using Globals = std::vector<GlobalSymbol>;

TEST(Images, PtxDeclarationsAreRead) {
  const ModuleImage image = read_image(R"(/* .entry hidden */
.version 8.7
.target sm_80, debug
.address_size 64
.file 1 "a//b.cu"
.extern .func (.param .b32 r) vprintf(.param .b64 a);
.extern .shared .align 16 .b8 dynamic[];
.visible .global .attribute(.managed) .align 2 .s16 pair[2] = {-2, 0x10}, lone;
.const .v4 .f32 grid[2][3];
.shared .u32 common[5];
.func helper() { ret; }
.visible .entry first(.param .u64 .ptr .global .align 8 p) .maxntid 64, 1, 1 {
  .shared .f64 own[2];
  { ld.shared.u32 %r1, [common]; st.shared.u32 [common], %r1; }
}
.entry second() { ret; })");
  EXPECT_EQ(image.ptx_version, 87);
  EXPECT_EQ(image.kernels, (Kernels{{"first", 36}, {"second", 0}}));
  EXPECT_EQ(image.globals,
            (Globals{{"pair", 4, {'\xfe', '\xff', 0x10, 0}}, {"lone", 2}, {"grid", 96}}));
}

TEST(Images, BadPtxIsRefused) {
  for (const char* rest : {".entry k() {", ".global .b8 x[0];", ".global x;",
                           ".global .b8 x = {1, 2};", ".global .b64 x[4294967296][4294967296];"}) {
    EXPECT_THROW(read_image(std::string(".version 8.0 .target sm_80 ") + rest), BadImage) << rest;
  }
}

TEST(Images, SourceDeclarationsAreFound) {
  const ModuleImage image = scan_source(R"(#include <cstdint>
__device__ unsigned long long ticks;
__constant__ short steps[3] = {1, -1};
__device__ int helper(int x) { return x; }
__global__ void mangled() { __shared__ int unused[9]; }
extern "C" __global__ void declared();
extern "C" {
__global__ void inside() { if (true) {} __shared__ double a[2][2]; printf("}"); }
}
__global__ void mangled_too() {})");
  EXPECT_EQ(image.kernels, (Kernels{{"inside", 32}}));
  EXPECT_EQ(image.globals, (Globals{{"ticks", 8}, {"steps", 6, {1, 0, '\xff', '\xff'}}}));
  for (const char* source : {"__device__ int x[N];", "void f() {", "}", "  # error no"}) {
    EXPECT_THROW(scan_source(source), BadImage) << source;
  }
}

TEST(Images, EachFormatRunsOnItsOwnRangeOfDevices) {
  using enum ImageFormat;
  for (const auto& [format, built_for, device, runs] :
       {std::tuple{ptx, "sm_80", "sm_120", true},
        {ptx, "sm_90", "sm_89", false},
        {ptx, "sm_90a", "sm_100", false},
        {ptx, "sm_100f", "sm_103", true},
        {ptx, "sm_100f", "sm_120", false},
        {cubin, "sm_80", "sm_86", true},
        {cubin, "sm_86", "sm_80", false},
        {cubin, "sm_80", "sm_90", false},
        {code_object, "gfx90a", "gfx90a:xnack-", true},
        {code_object, "gfx90a:xnack+", "gfx90a:xnack-", false}}) {
    EXPECT_EQ(runs_on({format, built_for}, device), runs) << built_for << " on " << device;
  }
}

}  // namespace
}  // namespace gpuvet::sim
