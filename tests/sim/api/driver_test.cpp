#include <cstdlib>

#include "tests/sim/support/driver_calls.h"

namespace gpuvet::sim {
namespace {

/// Copies a shipped library to `path` in the staged library folder.
std::string copy_as(const std::string& shipped, const std::string& path) {
  fs::create_directories(staged(path).parent_path());
  fs::copy_file(shipped_library(shipped), staged(path));
  return staged(path);
}

int runtime_count_status() {
  int count = 0;
  return call("libcudart.so.13", "cudaGetDeviceCount", &count);
}

TEST(DriverStart, IsRequiredBeforeOtherCalls) {
  const Transcript run = on_nvidia("", [] {
    int count = 0;
    EXPECT_EQ(runtime_count_status(), 0);  // This does not initialise the driver API.
    EXPECT_EQ(cu("DeviceGetCount", &count), 3);
    must_cu("Init", 0U);
    EXPECT_EQ(query_cu<int>("DeviceGetCount"), 1);
    EXPECT_EQ(query_cu<int>("DeviceGet", 0), 0);
    EXPECT_EQ(cu("DeviceGet", &count, 1), 101);
    EXPECT_EQ(query_cu<int>("ModuleGetLoadingMode"), 2);
    const char* text = nullptr;
    must_cu("GetErrorString", 100, &text);
    EXPECT_STREQ(text, "no device was found");
  });
  expect_misuses(run, {"cuDeviceGetCount: called before"});
}

TEST(DriverStart, FixesTheLoadingMode) {
  expect_clean(on_nvidia("", [] {
    query_cu<int>("DriverGetVersion");
    ::setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    must_cu("Init", 0U);
    ::setenv("CUDA_MODULE_LOADING", "LAZY", 1);
    must_cu("Init", 0U);
    EXPECT_EQ(query_cu<int>("ModuleGetLoadingMode"), 1);
  }));
}

TEST(DriverStart, EachCopyGoesByItsOwnFileName) {
  expect_clean(on_nvidia(R"("kernel_driver": "580.95.05")", [] {
    for (const auto& [release, cuda, nvml] : {std::tuple{"580.95.06", 803, 18},
                                              {"575.57.08", 803, 18},
                                              {"1000.1", 0, 18},
                                              {"580.95.05", 0, 0},
                                              {"1", 0, 0}}) {
      const std::string suffix = std::string(".so.") + release;
      EXPECT_EQ(call(copy_as(driver_file, "other/libcuda" + suffix), "cuInit", 0U), cuda)
          << release;
      const std::string library = copy_as(nvml_file, "other/libnvidia-ml" + suffix);
      EXPECT_EQ(call(library, "nvmlInit_v2"), nvml) << release;
      EXPECT_EQ(call(library, "nvmlShutdown"), nvml == 0 ? 0 : 1) << release;
    }
  }));
}

TEST(DriverStart, AGoodCopyWorksAfterBadOnes) {
  const Transcript run = on_nvidia("", [] {
    const std::string stub = copy_as("libcuda-stub.so", "stubs/libcuda.so.1");
    fs::create_symlink(copy_as(driver_file, "old/libcuda.so.1.2"), staged("old/libcuda.so.1"));
    EXPECT_EQ(call(stub, "cuInit", 0U), 34);
    EXPECT_EQ(call(staged("old/libcuda.so.1"), "cuInit", 0U), 803);
    EXPECT_EQ(call(staged(driver_file), "cuInit", 0U), 0);
    int count = 0;
    EXPECT_EQ(call(staged(driver_file), "cuDeviceGetCount", &count), 0);
    EXPECT_EQ(call(staged("old/libcuda.so.1"), "cuDeviceGetCount", &count), 3);
    EXPECT_EQ(cu("Init", 0U), 34);  // The stub has this soname and was loaded first.
  });
  expect_misuses(run, {"cuDeviceGetCount: called before"});
}

TEST(DriverStart, AKernelDriverThatIsNoReleaseStillWorks) {
  expect_clean(on_nvidia(R"("kernel_driver": "open/custom build")", [] {
    EXPECT_FALSE(fs::is_symlink(staged(driver_file)));
    must_cu("Init", 0U);
    EXPECT_EQ(runtime_count_status(), 0);
  }));
}

TEST(DriverStart, TheRuntimeRunsOnAForwardCompatibleDriver) {
  expect_clean(on_nvidia(R"("kernel_driver": "535.54.03", "user_driver": "580.95.05")", [] {
    EXPECT_EQ(runtime_count_status(), 0);
    EXPECT_EQ(fs::read_symlink(staged(driver_file)), "libcuda.so.580.95.05");
  }));
}

struct NamedFailure {
  const char* name;
  int runtime;
  std::optional<int> driver;  // Absent if the library is missing.
  std::optional<int> nvml;
};

class NamedScenario : public testing::TestWithParam<NamedFailure> {};

TEST_P(NamedScenario, FailsAsItsNameSays) {
  const NamedFailure failure = GetParam();
  expect_clean(simulate_named(failure.name, [&] {
    const auto status = [](const std::string& file, const char* function) {
      return fs::exists(staged(file)) ? std::optional(call(staged(file), function, 0U))
                                      : std::nullopt;
    };
    EXPECT_EQ(status(driver_file, "cuInit"), failure.driver);
    EXPECT_EQ(status(nvml_file, "nvmlInitWithFlags"), failure.nvml);
    if (failure.nvml == 0) {
      call(nvml_file, "nvmlShutdown");
    }
    int count = 0;
    const char* const runtime =
        fs::exists(staged("libcudart.so.12")) ? "libcudart.so.12" : "libcudart.so.13";
    EXPECT_EQ(call(runtime, "cudaGetDeviceCount", &count), failure.runtime);
  }));
}

INSTANTIATE_TEST_SUITE_P(
    Shipped, NamedScenario,
    testing::Values(NamedFailure{"no-driver", 35}, NamedFailure{"stub-driver", 34, 34, 9},
                    NamedFailure{"old-driver", 35, 0, 0},
                    NamedFailure{"version-mismatch", 803, 803, 18},
                    NamedFailure{"dead-nvidia", 803, 803, 18},
                    NamedFailure{"not-ready", 802, 802, 0}, NamedFailure{"no-device", 100, 100, 9},
                    NamedFailure{"jetson-like", 0, 0}, NamedFailure{"reordered-nvml", 0, 0, 0},
                    NamedFailure{"healthy-nvidia-x8", 0, 0, 0}));

TEST(DriverStart, HangsInTheScenarioOfThatName) {
  EXPECT_TRUE(simulate_named("hung-driver", [] {
                expect_hang();
                cu("Init", 0U);
              }).timed_out);
}

TEST(OldAbi, EachNameIsATrap) {
  const Transcript run = on_nvidia("", [] {
    EXPECT_EQ(cu("MemAlloc"), 999);
    EXPECT_EQ(cu("DevicePrimaryCtxRelease"), 999);
    EXPECT_EQ(call("libcublas.so.13", "cublasGetVersion"), 14);
  });
  expect_misuses(run, {"cuMemAlloc: this name has the old ABI",
                       "cuDevicePrimaryCtxRelease: ", "cublasGetVersion: "});
}

}  // namespace
}  // namespace gpuvet::sim
