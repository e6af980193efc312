#include "core/os/shared_library.h"
#include "tests/sim/support/compilation.h"
#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

bool is_installed(const std::string& soname) {
  return !is_rerun() && find_function(soname, "gpuvet_simulated") != nullptr;
}

TEST(Compilers, NvrtcDoesNotLookBesideItselfForItsBuiltins) {
  if (is_installed("libnvrtc-builtins.so.13.0")) {
    GTEST_SKIP() << "this machine has simulated builtins on its own search path";
  }
  expect_clean(on_nvidia("", [] {
    fs::create_directory(staged("wheel"));
    for (const std::string file : {"libnvrtc.so.13", "libnvrtc-builtins.so.13.0"}) {
      fs::rename(staged(file), staged("wheel/" + file));
    }
    const std::string nvrtc = staged("wheel/libnvrtc.so.13");
    const Compilation first(nvrtc, sample_source, {});
    EXPECT_EQ(first.status(), 7);
    EXPECT_NE(first.get("ProgramLog").find("libnvrtc-builtins.so.13.0"), std::string::npos);
    const SharedLibrary builtins(staged("wheel/libnvrtc-builtins.so.13.0"));
    EXPECT_EQ(Compilation(nvrtc, sample_source, {}).status(), 0);
  }));
}

TEST(Compilers, NvrtcDoesNotLookInTheInstallFolderForItsBuiltins) {
  if (is_installed("libnvrtc-builtins.so.11.8")) {
    GTEST_SKIP() << "this machine has simulated builtins on its own search path";
  }
  const auto without_search_path = [](const fs::path&) {
    Command command;
    command.environment.erase("LD_LIBRARY_PATH");
    return command;
  };
  const Transcript run = rerun(without_search_path, [] {
    EXPECT_EQ(Compilation(shipped_library("libnvrtc.so.11.2"), "", {}).status(), 7);
  });
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST(Compilers, PtxOfANewerToolkitIsTooNewForTheDriver) {
  expect_clean(in_context(R"("release": 12, "cuda_driver_version": 12040)", [] {
    const Compilation program("libnvrtc.so.12", sample_source, {"-arch=sm_90"});
    void* module = nullptr;
    EXPECT_EQ(cu("ModuleLoadData", &module, program.get("PTX").data()), 222);
    must_cu("ModuleUnload", query_cu("ModuleLoadData", program.get("CUBIN").data()));
  }));
}

TEST(Compilers, HiprtcRefusesAnUnknownArchitecture) {
  expect_clean(simulate(scenario_text("amd"), [] {
    for (const char* option : {"--offload-arch=gfx999", "--offload-arch=gfx942:fast+"}) {
      const Compilation program("libhiprtc.so.7", sample_source, {option});
      EXPECT_EQ(program.status(), 6);
      EXPECT_NE(program.get("ProgramLog").find("unknown architecture"), std::string::npos);
    }
  }));
}

TEST(Compilers, AProgramThatIsLeftIsALeak) {
  const Transcript run = on_nvidia("", [] {
    void* program = nullptr;
    call("libnvrtc.so.13", "nvrtcCreateProgram", &program, "", nullptr, 0, nullptr, nullptr);
  });
  expect_leaks(run, {"compiler program\n"});
}

}  // namespace
}  // namespace gpuvet::sim
