#include "conformance/gemm/run_tests.h"

#include <algorithm>

#include <fmt/format.h>

#include "conformance/gemm/test_case/fitting.h"
#include "conformance/gemm/test_case/patterned.h"
#include "conformance/gemm/test_case/shrink.h"
#include "conformance/harness/in_flight.h"
#include "conformance/harness/run_and_report.h"
#include "loaders/python/python_gemm.h"

namespace gpuvet::conformance {
namespace {

/// Runs GEMMs, and keeps the supervisor's deadline and the test in flight up to date.
class GemmRunner {
 public:
  using TestCase = GemmTestCase;

  std::optional<Failure> run(const GemmTestCase& test) {
    std::optional<Failure> failure = run_in_flight(test);
    if (failure && session.worker->target().python) {
      failure->message += '\n' + python::describe_call(test.problem);
    }
    return failure;
  }

  void release_memory() { tester_.reset(); }

  std::string summary() const {
    return fewest_bits_ ? fmt::format("{} bits of a product are right", *fewest_bits_) : "";
  }

  static std::string conditions(const GemmTestCase& test, const Failure& /*failure*/,
                                const auto& /*fails*/) {
    return describe_conditions(test);
  }

 private:
  std::optional<Failure> run_in_flight(const GemmTestCase& test) {
    constexpr double flops_worth_announcing = 1e8;
    if (test.problem.flops() > flops_worth_announcing ||
        since_announced_.elapsed() > Seconds(0.5)) {
      session.worker->begin_case(session.running.id, test.problem.flops());
      since_announced_ = {};
    }
    // A waiver must match the problem even after a hang.
    const InFlightTest in_flight([&] { return id_of(test); },
                                 find_fatal_waiver(test.problem) != nullptr);
    if (test.values == Values::patterned) {
      return run_patterned(gemm_context(), shared_operands(), test, session.worker->config().seed);
    }
    if (!tester_) {
      tester_.reset(new GemmTester(new_tester()));  // NOLINT(modernize-make-unique): immovable
    }
    std::optional<Failure> failure = tester_->run(test);
    if (!failure && test.values == Values::one_product) {
      fewest_bits_ = std::min(tester_->effective_bits(), fewest_bits_.value_or(INT_MAX));
    }
    return failure;
  }

  std::unique_ptr<GemmTester> tester_;
  std::optional<int> fewest_bits_;
  Stopwatch since_announced_;
};

}  // namespace

GemmTester new_tester() {
  return {gemm_context().device(), gemm_context().stream(), gemm_context().gemm(),
          static_cast<std::uint64_t>(session.worker->config().seed),
          session.worker->task().workers_on_host};
}

Operands& shared_operands() {
  if (!session.operands) {
    session.operands = session.worker->open_operands(gemm_context(), *session.device_stack);
  }
  return *session.operands;
}

void report_failure(const GemmTestCase& test, const Failure& failure,
                    const std::string& circumstance) {
  shrink_and_report<GemmRunner>(test, failure, circumstance);
}

void run_tests(const std::vector<GemmTestCase>& tests) {
  run_and_report<GemmRunner>(tests);
}

void run_fitted_tests(const std::vector<GemmTestCase>& tests) {
  constexpr std::size_t max_compiled_problems = 8;
  const GemmCapabilities capabilities = gemm_context().gemm().capabilities();
  std::vector<GemmTestCase> fitted = fit_tests(tests, capabilities.limits);
  RefusalTracker refusals;
  if (capabilities.limits.compiles_each_shape &&
      session.worker->config().conformance_tier() == Tier::quick) {
    refusals.add_left_out(thin_out(fitted, capabilities, max_compiled_problems),
                          "the function compiles each shape, so the quick tier runs a sample");
  }
  run_and_report<GemmRunner>(fitted, refusals);
}

}  // namespace gpuvet::conformance
