#pragma once

#include <map>

#include "conformance/harness/failure.h"
#include "conformance/layer/test_case/layer_test_case.h"

namespace gpuvet::conformance {

/// Runs and checks layers, and keeps the precision that those with real values showed.
class LayerTester {
 public:
  using CallHook = std::function<void(const GemmProblem&)>;

  /// `jobs` is the number of workers sharing host memory.
  LayerTester(
      LayerFactory create, std::uint64_t seed, int jobs = 1,
      CallHook before_call = [](const GemmProblem& /*problem*/) {})
      : create_(std::move(create)),
        seed_(seed),
        jobs_(jobs),
        before_call_(std::move(before_call)) {}

  /// Checks every element of the output, and the guards around it. A VendorError becomes a failure.
  /// Throws Unsupported if the backend refuses the layer or memory is too short.
  std::optional<Failure> run(const LayerTestCase& test);

  /// Such as "24.0 bits at n = 1, 9.5 bits at n = 64". Empty if no real values have passed.
  std::string describe_precision() const;

 private:
  std::optional<Failure> run_calls(const LayerTestCase& test);
  std::optional<Failure> check_call(Layer& layer, const LayerTestCase& test,
                                    const LayerTestData& data);

  LayerFactory create_;
  std::uint64_t seed_;
  int jobs_;
  CallHook before_call_;
  std::map<std::int64_t, double> worst_error_by_n_;
};

}  // namespace gpuvet::conformance
