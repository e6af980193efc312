#include "tests/sim/support/compilation.h"
#include "tests/sim/support/driver_calls.h"
#include "tests/sim/support/vendor_test.h"

namespace gpuvet::sim {
namespace {

using Shape = std::array<unsigned, 3>;

/// CUDA's driver and HIP have the same calls for modules, under other names.
class Modules : public VendorTest {
 protected:
  Transcript on_device(const std::string& fields, const std::function<void()>& body) const {
    return run(fields, [&] {
      must("SetDevice", 0);
      if (is_nvidia()) {
        must_cu("Init", 0U);
      }
      body();
    });
  }

  template <class... Arguments>
  int api(const std::string& name, Arguments... arguments) const {
    return is_nvidia() ? cu(name, arguments...) : runtime(name, arguments...);
  }

  std::string build(const std::string& architecture) const {
    const std::string option = "--gpu-architecture=" + architecture;
    return Compilation(pick("libnvrtc.so.13", "libhiprtc.so.7"), sample_source, {option.c_str()})
        .get(pick("CUBIN", "Code"));
  }

  void* load() const {
    void* module = nullptr;
    EXPECT_EQ(api("ModuleLoadData", &module, build(pick("sm_90", "gfx942")).data()), 0);
    return module;
  }

  void* kernel(void* module, const char* name) const {
    void* function = nullptr;
    EXPECT_EQ(api("ModuleGetFunction", &function, module, name), 0);
    return function;
  }

  int start(void* function, Shape grid, Shape block, unsigned shared = 0,
            void* parameters = nullptr, void* extra = nullptr) const {
    return api(pick("LaunchKernel", "ModuleLaunchKernel"), function, grid[0], grid[1], grid[2],
               block[0], block[1], block[2], shared, default_stream, parameters, extra);
  }

  int global(float** pointer, std::size_t* bytes, void* module, const char* name) const {
    return api(pick("ModuleGetGlobal_v2", "ModuleGetGlobal"), pointer, bytes, module, name);
  }
};

TEST_P(Modules, VariablesAreDeviceMemoryUntilTheUnload) {
  const Transcript result = on_device("", [&] {
    void* const module = load();
    float* pointer = nullptr;
    std::size_t bytes = 0;
    EXPECT_EQ(global(&pointer, &bytes, module, "absent"), 500);
    EXPECT_EQ(global(&pointer, &bytes, module, "scale"), 0);
    EXPECT_EQ(download(pointer, 1), Floats{2});
    EXPECT_EQ(global(&pointer, &bytes, module, "table"), 0);
    EXPECT_EQ(bytes, 16);
    Floats values{7};
    EXPECT_EQ(copy(pointer + 1, values.data(), 1, to_device), 0);
    EXPECT_EQ(download(pointer, 4), (Floats{0, 7, 0, 0}));
    EXPECT_NE(runtime("Free", pointer), 0);
    void* function = kernel(module, "stage");
    EXPECT_EQ(api("ModuleGetFunction", &function, module, "commented_out"), 500);
    EXPECT_EQ(api("ModuleUnload", module), 0);
    EXPECT_EQ(copy(values.data(), pointer, 1, to_host), 1);
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}), 400);
  });
  expect_misuses(result, {"not the start of a device allocation", "already freed",
                          "the function's module was destroyed"});
}

TEST_P(Modules, OneThatIsLeftIsOneLeak) {
  expect_leaks(on_device("", [&] { load(); }), {"module on device 0"});
}

TEST_P(Modules, OnlyAnImageForTheDeviceLoads) {
  expect_clean(on_device("", [&] {
    void* module = nullptr;
    EXPECT_EQ(api("ModuleLoadData", &module, build(pick("sm_80", "gfx90a")).data()), 209);
    EXPECT_EQ(api("ModuleLoadData", &module, build(pick("sm_100", "gfx942:xnack+")).data()), 209);
    EXPECT_EQ(api("ModuleLoadData", &module, "garbage"), 200);
    EXPECT_EQ(api("ModuleLoadData", &module, "\177ELF"), 200);
    EXPECT_EQ(api("ModuleLoadData", &module, ".version 8.0 .target sm_80 oops"), pick(218, 200));
    EXPECT_EQ(api("ModuleLoadData", &module, nullptr), 1);
    EXPECT_EQ(module, nullptr);
  }));
}

TEST_P(Modules, VariablesNeedRoom) {
  expect_clean(on_device(R"("devices": [{"memory_bytes": 19}])", [&] {
    void* module = nullptr;
    EXPECT_EQ(api("ModuleLoadData", &module, build(pick("sm_90", "gfx942")).data()), 2);
  }));
}

TEST_P(Modules, ALaunchIsCheckedAndQueued) {
  expect_clean(on_device("", [&] {
    void* const module = load();
    void* const function = kernel(module, "stage");
    int static_bytes = 0;
    EXPECT_EQ(api("FuncGetAttribute", &static_bytes, 1, function), 0);
    EXPECT_EQ(static_bytes, 400);
    const unsigned room = pick(48U, 64U) * 1024 - 400;
    EXPECT_EQ(start(function, {0, 1, 1}, {1, 1, 1}), 1);
    EXPECT_EQ(start(function, {1, 1, 1}, {32, 33, 1}), pick(1, 9));
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}, room + 1), 1);
    must("StreamQuery", default_stream);
    EXPECT_EQ(start(function, {9, 9, 9}, {32, 32, 1}, room), 0);
    EXPECT_EQ(runtime("StreamQuery", default_stream), 600);
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 65}), pick(1, 0));
    EXPECT_EQ(start(function, {1, 70'000, 1}, {1, 1, 1}), pick(1, 0));
    EXPECT_EQ(start(function, {1U << 22, 1, 1}, {1024, 1, 1}), pick(0, 9));

    std::array<std::uintptr_t, 5> extra{1, 8, 2, 8, pick(0U, 3U)};
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}, 0, nullptr, &extra), 0);
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}, 0, &extra, &extra), 1);
    extra[4] = pick(3U, 0U);
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}, 0, nullptr, &extra), 1);
    EXPECT_EQ(api("ModuleUnload", module), 0);
  }));
}

TEST_P(Modules, AFunctionRunsOnlyOnItsDevice) {
  const Transcript result = on_device(R"("devices": [{}, {}])", [&] {
    void* const module = load();
    void* const function = kernel(module, "stage");
    must("SetDevice", 1);
    EXPECT_EQ(start(function, {1, 1, 1}, {1, 1, 1}), 400);
    EXPECT_EQ(api("ModuleUnload", module), 0);
  });
  expect_misuses(result, {"the function and the stream are on different devices"});
}

GPUVET_FOR_EACH_VENDOR(Modules);

TEST(HipModules, Release6GivesOtherStatusesForABadShape) {
  expect_clean(simulate(scenario_text("amd", R"("release": 6)"), [] {
    const std::string hip = "libamdhip64.so.6";
    void* module = nullptr;
    void* function = nullptr;
    call(hip, "hipModuleLoadData", &module, Compilation(hip, sample_source, {}).get("Code").data());
    call(hip, "hipModuleGetFunction", &function, module, "spill");
    const auto status_of = [&](unsigned grid, unsigned block) {
      return call(hip, "hipModuleLaunchKernel", function, grid, 1U, 1U, block, 1U, 1U, 0U, nullptr,
                  nullptr, nullptr);
    };
    EXPECT_EQ(status_of(0, 1), 9);
    EXPECT_EQ(status_of(1, 1025), 1);
    call(hip, "hipModuleUnload", module);
  }));
}

TEST(CudaModules, MoreSharedMemoryNeedsAnOptIn) {
  expect_clean(in_context("", [] {
    void* const module =
        query_cu("ModuleLoadData", ".version 7.0 .target sm_75 .entry k() { .shared .b8 s[448]; }");
    void* const function = query_cu("ModuleGetFunction", module, "k");
    const auto status_of = [&](unsigned shared) {
      return cu("LaunchKernel", function, 1U, 1U, 1U, 1U, 1U, 1U, shared, nullptr, nullptr,
                nullptr);
    };
    EXPECT_EQ(status_of(232'000), 1);
    EXPECT_EQ(cu("FuncSetAttribute", function, 8, 232'001), 1);
    must_cu("FuncSetAttribute", function, 8, 232'000);
    EXPECT_EQ(query_cu<int>("FuncGetAttribute", 8, function), 232'000);
    EXPECT_EQ(status_of(232'000), 0);
    EXPECT_EQ(status_of(232'001), 1);
    must_cu("ModuleUnload", module);
  }));
}

TEST(CudaModules, TheLogSaysWhyPtxIsRefused) {
  expect_clean(in_context(R"("cuda_driver_version": 12060)", [] {
    for (const auto& [ptx, status, reason] :
         {std::tuple{".version 8.5 .target sm_100", 218, "error: the image is for sm_100, "},
          {".version 8.6 .target sm_90", 222, "error: PTX 8.6 is newer than the"},
          {".version 8.0 .target sm_90\nwhat", 218, "error: line 2: syntax error at '"},
          {".version 8.0 .target sm_90 .entry k() { .shared .b8 s[49153]; }", 218,
           "error: k has too much static sha"}}) {
      std::array<char, 33> log{};
      const std::array options{6, 5};
      std::array<std::uintptr_t, 2> values{log.size(),
                                           reinterpret_cast<std::uintptr_t>(log.data())};
      void* module = nullptr;
      EXPECT_EQ(cu("ModuleLoadDataEx", &module, ptx, 2U, options.data(), values.data()), status);
      EXPECT_STREQ(log.data(), reason);
      EXPECT_EQ(values[0], 32);
    }
  }));
}

}  // namespace
}  // namespace gpuvet::sim
