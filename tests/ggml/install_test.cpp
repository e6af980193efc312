// Finding, loading and diagnosing real installs of ggml.

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "tests/ggml/real_ggml.h"

namespace gpuvet::test {
namespace {

class GgmlInstalls : public WithRealStacks {
 protected:
  Result doctor(const std::string& flags, const std::string& variables = "") const {
    run(fmt::format("env -u LD_LIBRARY_PATH {} gpuvet doctor --json {} >r.json", variables, flags));
    return result_in("r.json");
  }

  static std::string code_of(const Result& result, const std::string& target) {
    for (const UnusableTarget& unusable : result.unusable) {
      if (unusable.target.name == target) {
        return unusable.diagnostic.code;
      }
    }
    return "usable";
  }

  void link(const fs::path& file, const std::string& name) const {
    fs::create_directories(path(name).parent_path());
    fs::create_symlink(file, path(name));
  }

  static bool has_gpu() { return fs::exists("/dev/nvidia0") || fs::exists("/dev/dri"); }
};

TEST_F(GgmlInstalls, VersionsNameEachReleaseAndSortByAge) {
  std::vector<std::string> versions;
  for (const int build : {5649, 6999, 7880, 8224, 8646, 9222}) {
    const Result result = doctor(fmt::format("--target ggml-cpu@stacks/ggml-{}", build));
    const LibraryInfo backend = result.runs.at(0).stack().libraries.at(0);
    EXPECT_EQ(backend.name, "ggml-cpu");
    EXPECT_TRUE(backend.version.ends_with(fmt::format(".b{}", build))) << backend.version;
    EXPECT_TRUE(contains(backend.build, "contents "));
    versions.push_back(backend.version);
  }
  EXPECT_TRUE(std::ranges::is_sorted(versions, version_less));
  EXPECT_EQ(versions.back(), "0.12.0.b9222");
}

TEST_F(GgmlInstalls, OllamaIsFoundBesideItsProgramAndItsBestVariantIsRecorded) {
  const Result result = doctor("--target ggml", "PATH=$PATH:$PWD/stacks/ollama/bin GGML_EXAMPLE=1");
  const Stack stack = result.runs.at(0).stack();
  EXPECT_TRUE(contains(stack.libraries.at(0).path, "/lib/ollama/libggml-cpu-"));
  EXPECT_TRUE(contains(stack.libraries.at(0).build, " variant, SSE3"));
  EXPECT_EQ(stack.libraries.at(1).origin, "the install of ollama on PATH");
  EXPECT_EQ(stack.variables.at("GGML_EXAMPLE"), "1");
}

TEST_F(GgmlInstalls, ABackendOfAnotherReleaseIsRefused) {
  link(llama_cpp(9222) / "lib/libggml-base.so.0", "mixed/libggml-base.so.0");
  // The first needs its base under another name, and the second under the same.
  for (const int build : {5649, 8646}) {
    link(llama_cpp(build) / "lib/libggml-cpu.so", "mixed/libggml-cpu.so");
    const std::string variables = build == 5649 ? "LD_LIBRARY_PATH=stacks/ggml-5649/lib" : "";
    EXPECT_EQ(code_of(doctor("--target ggml-cpu@mixed", variables), "ggml-cpu"), "mixed-install");
    fs::remove(path("mixed/libggml-cpu.so"));
  }
}

TEST_F(GgmlInstalls, LavapipeIsUsedOnlyWhenAskedForAndIsACpu) {
  const std::string target = "--target ggml-vulkan@stacks/ggml-9222";
  const std::string registered = "VK_DRIVER_FILES=" + lavapipe().string();
  EXPECT_EQ(code_of(doctor(target, registered), "ggml-vulkan"), "no-device");
  EXPECT_EQ(code_of(doctor(target, registered + " GGML_VK_VISIBLE_DEVICES=5"), "ggml-vulkan"),
            "no-device");
  for (const Result& result : {doctor(target, registered + " GGML_VK_VISIBLE_DEVICES=0"),
                               doctor(target + " --vulkan-driver " + lavapipe().string())}) {
    const auto& [device, stack] = result.runs.at(0).device_stack;
    EXPECT_EQ(device.kind, DeviceKind::cpu);
    EXPECT_GT(device.memory_bytes, 0U);
    EXPECT_TRUE(contains(stack.libraries.at(0).build, "matrix cores: "));
    EXPECT_EQ(stack.libraries.at(2).version, "26.2.3");
    EXPECT_TRUE(contains(stack.libraries.at(2).path, "libvulkan_lvp.so"));
  }
}

TEST_F(GgmlInstalls, TheCudaBuildGetsTheDiagnosisOfEachDriver) {
  if (has_gpu()) {
    GTEST_SKIP() << "this needs a machine with no GPU";
  }
  link(real_stacks / "conda-12/lib/stubs/libcuda.so", "stub/libcuda.so.1");
  const auto code_with = [&](const std::string& variables, const std::string& flags = "") {
    return code_of(doctor("--target ggml@stacks/ggml-cuda-7880 " + flags, variables), "ggml-cuda");
  };
  EXPECT_EQ(code_with(""), "not-found");
  EXPECT_EQ(result_in("r.json").runs.at(0).target.name, "ggml-cpu");
  EXPECT_EQ(code_with("LD_LIBRARY_PATH=stub"), "stub-library");
  for (const std::string release : {"575", "595"}) {
    const std::string folder = fmt::format("stacks/driver-{}/cuda-compat", release);
    EXPECT_EQ(code_with("LD_LIBRARY_PATH=" + folder), "no-device");
    EXPECT_EQ(code_with("LD_LIBRARY_PATH=stub", "--cuda-lib " + folder), "no-device");
    EXPECT_TRUE(contains(text_of("r.json"), "libcuda.so." + release));
  }
}

// ggml's CPU backend stands in for the CUDA one, which cannot run on the simulated driver.
TEST_F(GgmlInstalls, AGpuBackendHasItsDriversDeviceAndRunsAFirstLayer) {
  link(real_stacks / "ollama/lib/ollama/libggml-base.so.0", "posing/libggml-base.so.0");
  link(real_stacks / "ollama/lib/ollama/libggml-cpu-x64.so", "posing/libggml-cuda.so");
  const Output output =
      run("gpuvet sim healthy-nvidia -- gpuvet doctor --json --target ggml@posing --call-log calls "
          ">r.json && cat calls/*ggml-cuda*");
  EXPECT_TRUE(contains(output.out, "ggml_backend_graph_compute_async(")) << output.err;
  const DeviceStack gpu = result_in("r.json").runs.at(0).device_stack;
  EXPECT_EQ(gpu.device.architecture, "sm_90");
  EXPECT_FALSE(gpu.device.uuid.empty());
  EXPECT_EQ(gpu.stack.kernel_driver, "580.95.05");
  EXPECT_EQ(gpu.stack.libraries.back().name, "CUDA driver API");
}

}  // namespace
}  // namespace gpuvet::test
