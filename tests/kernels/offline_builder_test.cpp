#include "kernels/compile/toolchain.h"
#include "loaders/rocm/agents.h"
#include "tests/support/programs.h"

namespace gpuvet::test {
namespace {

using namespace kernels;

/// A machine whose only programs are scripts.
class OfflineCompilers : public testing::Test {
 protected:
  fs::path add(const std::string& file, const std::string& script, bool executable = true) const {
    const fs::path path = root_.path() / file;
    write_file_atomically(path, "#!/bin/sh\n" + script);
    fs::permissions(path, executable ? fs::perms::owner_all : fs::perms::owner_read);
    return path;
  }

  fs::path add_nvcc(const std::string& folder, const std::string& version,
                    const std::string& work = "") const {
    return add(folder + "/nvcc",
               "[ $1 = --version ] && echo 'tools, V" + version + "' && exit\n" + work);
  }

  std::unique_ptr<Builder> nvcc(Seconds deadline = compiler_deadline) const {
    return find_offline_builder(Platform::cuda, context_, deadline);
  }

  static std::string error_of(const std::function<void()>& action) {
    try {
      action();
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  TemporaryFolder root_;
  LoadContext context_{
      {{sim_root_variable, root_.path()},
       {"PATH", (root_.path() / "first:").string() + (root_.path() / "second").string()},
       {"CUDA_PATH", root_.path() / "toolkit"}}};
};

TEST_F(OfflineCompilers, PathComesFirstThenTheVariableThenTheStandardRoots) {
  add("first/nvcc", "", false);
  for (const auto& [file, title] : std::vector<std::pair<fs::path, std::string>>{
           {add_nvcc("second", "1"), "nvcc 1"},
           {add_nvcc("toolkit/bin", "2"), "nvcc 2"},
           {add_nvcc("usr/local/cuda-12.10/bin", "3"), "nvcc 3"},
           {add_nvcc("usr/local/cuda-12.9/bin", "4"), "nvcc 4"}}) {
    EXPECT_EQ(nvcc()->info().title, title);
    fs::remove(file);
  }
  EXPECT_TRUE(contains(error_of([&] { nvcc(); }), "nvcc was not found on PATH"));
}

TEST_F(OfflineCompilers, TheArchitectureAndCapArePassedAsFlags) {
  add_nvcc("first", "1", "echo $1 $2 $4 >$6");
  EXPECT_EQ(nvcc()->build({Platform::cuda, "", "sm_87", 64}).image,
            "-arch=sm_87 -cubin --maxrregcount=64\n");
}

TEST_F(OfflineCompilers, AFailureShowsTheCompilerOutput) {
  add_nvcc("first", "1", "echo 'unsupported GNU version' >&2; exit 4");
  EXPECT_TRUE(contains(error_of([&] { nvcc()->build({Platform::cuda, "", "sm_90"}); }),
                       "first/nvcc exited with status 4:\nunsupported GNU version"));
}

TEST_F(OfflineCompilers, AHangTimesOut) {
  add_nvcc("first", "1", "exec /bin/sleep 60");
  EXPECT_TRUE(contains(error_of([&] { nvcc(Seconds(10))->build({Platform::cuda, "", "sm_90"}); }),
                       "did not end within 10 s"));
}

TEST_F(OfflineCompilers, HipInfoStandsInForABrokenRocminfo) {
  add("first/rocminfo", "exit 1");
  EXPECT_EQ(rocm::query_architecture({}, context_), "");
  add("opt/rocm/bin/hipInfo", "echo 'device# 0'; echo 'gcnArchName: gfx1100'");
  EXPECT_EQ(rocm::query_architecture({}, context_), "gfx1100");
}

}  // namespace
}  // namespace gpuvet::test
