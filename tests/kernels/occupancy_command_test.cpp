#include "core/json/json_text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using OccupancyCommand = ProgramTest;

TEST_F(OccupancyCommand, AnswersForGivenNumbers) {
  const std::string command = "gpuvet occupancy --arch sm_90 --threads 256 --regs 096 --smem 20000";
  EXPECT_EQ(run(command).out,
            "sm_90: 256 threads, 96 registers per thread, 20000 bytes of shared memory\n"
            "  blocks per SM: 2\n  occupancy: 25%, 16 of 64 warps\n  limited by: registers\n"
            "  for 3 blocks: at most 80 registers per thread\n");
  const Json json = parse_json(run(command + " --want 50 --json").out);
  EXPECT_EQ(json.at("blocks_per_sm"), 2);
  EXPECT_EQ(json.at("register_cap"), 64);
  EXPECT_TRUE(contains(run(command + "0 --want 50").out, "the next limit is shared memory"));
}

TEST_F(OccupancyCommand, RefusesWhatItCannotAnswer) {
  for (const auto& [flags, message] :
       {std::pair{"--arch sm_61", "unknown architecture 'sm_61'; choose from: "},
        {"--arch sm_75 --threads 64 --smem 70000", "over sm_75's limit of 65536"},
        {"--arch sm_75 --threads -1", "bad --threads '-1'"},
        {"--arch sm_75 --regs 32", "give --threads too"},
        {"--arch sm_75 --threads 32 --want 101", "from 1 to 100"},
        {"--arch sm_75 absent.cu", "cannot read absent.cu"},
        {"--threads 32", "--arch is required"}}) {
    const Output output = run(std::string("gpuvet occupancy ") + flags);
    EXPECT_EQ(output.code, 2) << flags;
    EXPECT_TRUE(contains(output.err, message));
  }
}

TEST_F(OccupancyCommand, ListsOurKernelsOrSaysWhyItCannot) {
  const std::string command = "gpuvet occupancy --arch sm_80 --recompile";
  EXPECT_TRUE(contains(run_on("nvidia", "", command).out, "gpuvet_chase_v104"));
  const Output output = run_on("amd", "", command);
  EXPECT_EQ(output.code, 3);
  EXPECT_TRUE(contains(output.err, "nvcc was not found"));
  const Output crash = run_with_fault("nvrtcCompileProgram", "crash", command);
  EXPECT_EQ(crash.code, 3);
  EXPECT_TRUE(contains(crash.err, "the compiler was killed by signal 11"));
}

}  // namespace
}  // namespace gpuvet::test
