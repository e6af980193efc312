#include "kernels/occupancy/model.h"

#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using namespace kernels;
using Names = std::vector<std::string>;

Occupancy on(const char* architecture, const BlockResources& block) {
  return occupancy_of(parse_architecture(architecture), block);
}

TEST(Model, NamesTheResourceThatLimits) {
  for (const auto& [architecture, block, blocks, limit] :
       {std::tuple{"sm_90", BlockResources{256, 96}, 2, "registers"},
        {"sm_90a", {128, 32, 16'384}, 13, "shared memory"},
        {"SM_86", {32, 16}, 16, "blocks"},
        {"sm_75", {768, 16}, 1, "threads"},
        {"sm_90", {64, 16, 0, 0, 16}, 4, "barriers"},
        {"gfx942:sramecc+:xnack-", {256, 129}, 3, "registers"},
        {"gfx906", {256, 16, 0, 96}, 8, "scalar registers"},
        {"gfx1100", {256, 16, 65'536}, 2, "shared memory"}}) {
    EXPECT_EQ(on(architecture, block).blocks, blocks) << architecture;
    EXPECT_EQ(on(architecture, block).limited_by, Names{limit}) << architecture;
  }
}

TEST(Model, RefusesALaunchWithTheLimitThatItBreaks) {
  for (const auto& [block, limit] :
       {std::pair{BlockResources{1025}, "1025 threads per block are over sm_90's limit of 1024"},
        {{0}, "at least one thread"},
        {{32, 256}, "256 registers per thread are over sm_90's limit of 255"},
        {{32, 8, 232'449}, "shared memory per block are over sm_90's limit of 232448"},
        {{1024, 65}, "over sm_90's limit of 896 at 65 registers"}}) {
    EXPECT_TRUE(contains(exceeded_limit(parse_architecture("sm_90"), block).value_or(""), limit));
    EXPECT_EQ(on("sm_90", block).blocks, 0);
  }
}

TEST(Model, TheCapIsTheLastCountThatFits) {
  for (const Architecture& architecture : known_architectures()) {
    const int limit = occupancy_of(architecture, {192}).blocks;
    ASSERT_GT(limit, 0) << architecture.name;
    for (int blocks = 1; blocks <= limit; ++blocks) {
      const int cap = register_cap(architecture, {192}, blocks).value_or(0);
      EXPECT_GE(occupancy_of(architecture, {192, cap}).blocks, blocks);
      EXPECT_LT(occupancy_of(architecture, {192, cap + 1}).blocks, blocks);
    }
    EXPECT_FALSE(register_cap(architecture, {192}, limit + 1));
  }
}

}  // namespace
}  // namespace gpuvet::test
