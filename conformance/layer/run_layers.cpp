#include "conformance/layer/run_layers.h"

#include "conformance/harness/in_flight.h"
#include "conformance/harness/run_and_report.h"
#include "conformance/layer/test_case/layer_tester.h"
#include "conformance/layer/test_case/shrink_layer.h"

namespace gpuvet::conformance {
namespace {

/// Runs layers, and keeps the supervisor's deadline and the test in flight up to date.
class LayerRunner {
 public:
  using TestCase = LayerTestCase;

  std::optional<Failure> run(const LayerTestCase& test) {
    const InFlightTest in_flight([&] { return id_of(test); }, true);
    return tester_.run(test);
  }

  void release_memory() {}  // No layer outlives its test.

  std::string summary() const { return tester_.describe_precision(); }

  static std::string conditions(const LayerTestCase& test, const Failure& failure,
                                const LayerPredicate& fails) {
    return describe_conditions(test, failure.weights_buffer, fails);
  }

 private:
  /// Each call gets a deadline of its own, since any call may compile shaders.
  static void restart_deadline(const GemmProblem& problem) {
    // The host makes the inputs and checks the output, far more slowly than a GPU multiplies.
    constexpr double flops_per_unit_of_cost = 1000;
    session.worker->begin_case(session.running.id, flops_per_unit_of_cost * cost_of_call(problem));
  }

  LayerTester tester_{
      [](const GemmProblem& problem) { return device_context().create_layer(problem); },
      static_cast<std::uint64_t>(session.worker->config().seed),
      session.worker->task().workers_on_host, restart_deadline};
};

}  // namespace

void run_layers(const std::vector<LayerTestCase>& tests) {
  run_and_report<LayerRunner>(tests);
}

}  // namespace gpuvet::conformance
