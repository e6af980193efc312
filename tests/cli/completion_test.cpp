#include <fmt/format.h>

#include "core/text/text.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

class Completion : public ProgramTest {
 protected:
  /// The last word is the one that is being typed.
  std::string offers(const std::string& words) const {
    return run(fmt::format("source {}; COMP_WORDS=(gpuvet {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - "
                           "1)); _gpuvet; echo -n ${{COMPREPLY[*]}}",
                           shell_quote((source_folder() / "cli/completion.bash").string()), words))
        .out;
  }
};

TEST_F(Completion, OffersCommandsFlagsAndValues) {
  EXPECT_EQ(offers("b"), "bench burn bisect baseline");
  EXPECT_EQ(offers("baseline ''"), "save list");
  EXPECT_EQ(offers("baseline save --b"), "--baselines");
  EXPECT_EQ(offers("occupancy --ar"), "--arch");
  EXPECT_EQ(offers("shapes --t"), "--tensor-parallel --tokens");
  EXPECT_EQ(offers("run --tier ''"), "quick full");
  EXPECT_EQ(offers("run --require ''"), "cuda rocm opencl vulkan sycl");
  EXPECT_EQ(offers("run --target cub"), "cublas cublaslt");
  EXPECT_EQ(offers("bench --dtype bf"), "bf16 bf16f32 bf16w");
  EXPECT_EQ(offers("ab openblas bl"), "blis blas");
  EXPECT_EQ(offers("sim dead"), "dead-amd dead-nvidia");
}

TEST_F(Completion, LeavesFilesAndOtherProgramsToTheShell) {
  EXPECT_EQ(offers("compare ''"), "");
  EXPECT_EQ(offers("run --out ''"), "");
  EXPECT_EQ(offers("sim healthy-amd -- ls --"), "");
}

}  // namespace
}  // namespace gpuvet::test
