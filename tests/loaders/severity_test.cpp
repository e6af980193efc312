// An absent optional library is noted, and an installed one that fails is a failure.

#include "tests/loaders/sim_machine.h"

namespace gpuvet::test {
namespace {

class OptionalTarget : public SimMachineTest {
 protected:
  /// `gpuvet` and the worker under CTest must agree.
  void expect(const Machine& machine, const std::string& target, const std::string& status) const {
    SCOPED_TRACE(machine.fields + machine.setup);
    conform(machine);
    EXPECT_EQ(status_of(target), status);
    EXPECT_EQ(worker(machine, target), status.starts_with("noted")    ? 77
                                       : status.starts_with("failed") ? 1
                                                                      : 3);
  }

  static std::string broken(const std::string& library, const std::string& as) {
    return fmt::format(R"("broken_libraries": [{{"library": "{}", "as": "{}"}}])", library, as);
  }
};

TEST_F(OptionalTarget, ABrokenLtLibraryFails) {
  for (const auto& [vendor, target, prefix] :
       {std::tuple{"nvidia", "cublaslt", std::string("cublasLt")},
        {"amd", "hipblaslt", "hipblasLt"}}) {
    const int not_supported = prefix == "cublasLt" ? 15 : 7;
    expect({vendor, fault(prefix + "Matmul", not_supported)}, target, "failed: init-failed");
    expect({vendor, fault(prefix + "MatmulAlgoGetHeuristic", 7)}, target, "failed: init-failed");
    expect({vendor, fmt::format(R"("missing_symbols": ["{}MatmulPreferenceCreate"])", prefix)},
           target, "failed: missing-symbol");
  }
  expect({"amd", broken("libhipblaslt", "text")}, "hipblaslt", "failed: not-a-library");
  expect({"amd", broken("libhipblaslt", "unrelated")}, "hipblaslt", "failed: missing-symbol");
  expect({"amd", fault("hipblasLtCreate", 1), "rm -r usr/lib/hipblaslt"}, "hipblaslt",
         "failed: missing-dependency");
}

TEST_F(OptionalTarget, AnLtLibraryThatIsAbsentOldOrForOtherGpusIsNoted) {
  expect({"amd", R"("missing_libraries": ["libhipblaslt"])"}, "hipblaslt", "noted: not-found");
  expect({"amd", R"("release": 5)", "cp usr/lib/libhiprtc.so.5 usr/lib/libhipblaslt.so.0"},
         "hipblaslt", "noted: version-mismatch");
  const std::string rename = "(cd usr/lib/hipblaslt/library; mv * TensileLibrary_lazy_gfx90a.dat)";
  expect({"amd", fault("hipblasLtMatmulAlgoGetHeuristic", 7), rename}, "hipblaslt",
         "noted: no-kernels-for-arch");
  expect(
      {"amd", R"("faults": [{"call": "hipblasLtCreate", "action": "exit", "status": 0}])", rename},
      "hipblaslt", "failed: crashed");
}

TEST_F(OptionalTarget, ABrokenCompilerFails) {
  for (const auto& [vendor, target, name] :
       {std::tuple{"nvidia", "tile-cuda", std::string("nvrtc")}, {"amd", "tile-hip", "hiprtc"}}) {
    expect({vendor, fault(name + "CompileProgram", 5)}, target, "failed: compile-failed");
    expect({vendor, fault(name + "Version", 11)}, target, "failed: compile-failed");
    expect({vendor, broken("lib" + name, "empty")}, target, "failed: empty-file");
    conform({vendor, broken("lib" + name, "empty")}, "--no-compile");
    EXPECT_EQ(status_of(target), "noted: no-compiler");
  }
  expect({"nvidia", R"("missing_libraries": ["libnvrtc"])",
          "mkdir bin; cp /bin/false bin/nvcc; PATH=$R/bin:$PATH"},
         "tile-cuda", "failed: compile-failed");
}

TEST_F(OptionalTarget, ACompilerThatIsAbsentOrDoesNotKnowTheGpuIsNoted) {
  for (const char* fields :
       {R"("missing_libraries": ["libnvrtc"])", R"("devices": [{"architecture": "sm_70"}])",
        R"("release": 11, "devices": [{"architecture": "sm_120"}])"}) {
    expect({"nvidia", fields}, "tile-cuda", "noted: no-compiler");
  }
  expect(
      {"amd",
       R"("release": 6, "missing_libraries": ["libhiprtc"], "missing_symbols": ["hiprtcCreateProgram"])"},
      "tile-hip", "noted: no-compiler");
  expect({"amd", R"("release": 6, "devices": [{"architecture": "gfx950"}], )" +
                     fault("hiprtcCompileProgram", 6)},
         "tile-hip", "noted: no-compiler");
}

TEST_F(OptionalTarget, ABrokenDriverIsNotBlamedOnItsLibraries) {
  conform({"nvidia", broken("libcuda", "empty")});
  EXPECT_EQ(status_of("cublaslt"), "required: empty-file");
  expect({"amd", R"("devices": [])"}, "hipblaslt", "required: no-device");
}

TEST_F(OptionalTarget, AToolkitWithNoGpuIsNotedHoweverBroken) {
  const std::string no_gpu = R"("gpu_present": false, )";
  expect({"nvidia", no_gpu + R"("stub_driver": true)"}, "cublas", "noted: stub-library");
  expect({"amd", no_gpu + broken("libamdhip64", "text")}, "rocblas", "noted: not-a-library");
}

TEST_F(OptionalTarget, ABrokenCpuLibraryFailsAndOneWithOtherIntegersIsNoted) {
  expect({"cpu"}, "openblas", "noted: not-found");
  expect({"cpu", "", ": >usr/lib/libopenblas.so.0"}, "openblas", "failed: empty-file");
  expect({"cpu", "", "cp " + fake_blas("fortran_only") + " usr/lib/libblis.so.4"}, "blis",
         "failed: missing-symbol");
  expect({"cpu", "", "cp " + fake_blas("wide_integers") + " usr/lib/libopenblas.so.0"}, "openblas",
         "noted: wrong-integer-size");
}

}  // namespace
}  // namespace gpuvet::test
