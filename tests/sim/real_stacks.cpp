#include <cstdio>
#include <fstream>

#include "core/text/text.h"
#include "sim/launcher/real_gpus.h"
#include "tests/sim/support/stacks.h"

namespace gpuvet::sim {
namespace {

constexpr const char* stacks_variable = "GPUVET_REAL_STACKS";

fs::path stacks_folder() {
  return value_of(current_environment(), stacks_variable);
}

/// Fails the test if `path` is missing, because the system's libraries might be used instead.
fs::path installed(const std::string& path) {
  const fs::path whole = fs::absolute(stacks_folder() / path);
  EXPECT_TRUE(fs::exists(whole)) << whole << " is missing";
  return whole;
}

fs::path driver_folder(Driver driver, const fs::path& scratch) {
  switch (driver) {
    case Driver::release_575: return installed("driver-575/cuda-compat");
    case Driver::release_595: return installed("driver-595/cuda-compat");
    case Driver::stub:
      for (const std::string file : {"libcuda.so", "libnvidia-ml.so"}) {
        fs::create_symlink(installed("conda-12/lib/stubs/" + file), scratch / (file + ".1"));
      }
      break;
    case Driver::none:
      // The dynamic linker stops at an empty file, so this hides any driver installed on the
      // system.
      std::ofstream(scratch / "libcuda.so.1").close();
      break;
  }
  return scratch;
}

std::vector<std::string> folders_of(const Stack& stack, const fs::path& scratch) {
  const std::string driver = driver_folder(stack.driver, scratch);
  switch (stack.release) {
    case 5: return {driver};  // HIP 5.2 is the system's.
    case 6: return {driver, installed("hip-6/lib")};
    case 12:
      return {driver, installed("wheels-12/nvidia/cuda_runtime/lib"),
              installed("wheels-12/nvidia/cublas/lib"),
              installed("wheels-12/nvidia/cuda_nvrtc/lib")};
    default: return {driver, installed("wheels-13/nvidia/cu13/lib")};
  }
}

}  // namespace

Transcript run_on(const Stack& stack, const std::function<void()>& body) {
  const auto prepare = [&](const fs::path& scratch) {
    Command command;
    command.environment["LD_LIBRARY_PATH"] = join(folders_of(stack, scratch), ":");
    command.environment["ASAN_OPTIONS"] += ":detect_leaks=0";  // The vendors' leaks are not ours.
    return command;
  };
  return rerun(prepare, body);
}

}  // namespace gpuvet::sim

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (gpuvet::sim::stacks_folder().empty()) {
    std::printf("SKIPPED: %s names no folder of vendors' libraries\n",
                gpuvet::sim::stacks_variable);
    return skipped;
  }
  if (gpuvet::sim::has_gpu_nodes("/dev")) {
    std::puts("SKIPPED: these tests are about a machine without a GPU, and this one has one");
    return skipped;
  }
  gpuvet::sim::unset_host_variables();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
