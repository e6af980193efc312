#include "loaders/rocm/agents.h"

#include <gtest/gtest.h>

namespace gpuvet::rocm {
namespace {

const std::vector<Agent> mixed{{"Card", "GPU-01", "gfx1201"},
                               {"Big", "GPU-XX", "gfx90a:sramecc+:xnack-"}};

TEST(Agents, RocminfoIsReadByAgent) {
  EXPECT_EQ(
      parse_agents("\x1b[37mROCk module is loaded\x1b[0m\n"
                   "Agent 1   \n  Name:  Some CPU\n  Marketing Name: Some CPU\n"
                   "\x1b[1mAgent 2\x1b[0m\n  Name:  \x1b[32mgfx1201\x1b[0m  \n  Uuid: GPU-01\n"
                   "  Marketing Name: Card\n  Vendor Name: AMD\n"
                   "      Name: amdgcn-amd-amdhsa--gfx1201\n"
                   "      Name: amdgcn-amd-amdhsa--gfx12-generic\n"
                   "Agent 3\n  Name: gfx90a\n  Uuid: GPU-XX\n  Marketing Name: Big\n"
                   "      Name: amdgcn-amd-amdhsa--gfx9-generic:xnack-\n"
                   "      Name: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-\n"),
      mixed);
}

TEST(Agents, HipInfoIsReadByDevice) {
  EXPECT_EQ(parse_agents("device#   0\r\nName:  Small\r\ngcnArchName:  gfx1036\r\n"
                         "device#   1\r\nName:  Card\r\ngcnArchName:  gfx1100\r\n"),
            (std::vector<Agent>{{"Small", "", "gfx1036"}, {"Card", "", "gfx1100"}}));
}

TEST(Agents, ADeviceIsNeverMatchedByItsNumber) {
  EXPECT_EQ(match_architecture(mixed, {.index = 1, .uuid = "GPU-01"}), "gfx1201");
  EXPECT_EQ(match_architecture(mixed, {.index = 0, .name = "Big"}), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(match_architecture(mixed, {.index = 0, .name = "Other"}), "");
  EXPECT_EQ(match_architecture({mixed[0], mixed[0]}, {.name = "Other"}), "gfx1201");
}

}  // namespace
}  // namespace gpuvet::rocm
