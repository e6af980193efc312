#include "conformance/gemm/run_tests.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "conformance/gemm/known_failures.h"
#include "conformance/gemm/test_case/patterned.h"
#include "conformance/gemm/test_case/shrink.h"
#include "conformance/harness/refusal_tracker.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

std::atomic<const GemmTestCase*> test_in_flight = nullptr;

/// Runs test cases, and keeps the supervisor's deadline and the test in flight up to date.
class SupervisedTester {
 public:
  std::optional<Failure> run(const GemmTestCase& test) {
    constexpr double flops_worth_announcing = 1e8;
    if (test.problem.flops() > flops_worth_announcing ||
        since_announced_.elapsed() > Seconds(0.5)) {
      session.worker->begin_case(session.running.id, test.problem.flops());
      since_announced_ = {};
    }
    // A waiver must match the problem, and the crash handler does not run on a hang or SIGFPE.
    const bool is_announced = find_fatal_waiver(test) != nullptr;
    if (is_announced) {
      send_in_flight(id_of(test));
    }
    test_in_flight = &test;
    const Resource on_return(&test_in_flight, [is_announced](void* /*flag*/) {
      test_in_flight = nullptr;
      if (is_announced) {
        send_in_flight();
      }
    });
    return test.values == Values::patterned ? run_patterned(gemm_context(), shared_operands(), test,
                                                            session.worker->config().seed)
                                            : tester_.run(test);
  }

  int effective_bits() const { return tester_.effective_bits(); }

 private:
  GemmTester tester_ = new_tester();
  Stopwatch since_announced_;
};

std::string with_conditions(const std::string& symptom, const std::string& conditions) {
  return conditions.empty() ? symptom : fmt::format("{}, with {}", symptom, conditions);
}

/// True if shrinking may try `candidate`. It must not turn a new failure into a waived one, or run
/// into a waived crash that would hide it.
bool may_shrink_to(const GemmTestCase& candidate, const Failure& failure, bool is_known) {
  return !is_advisory_only(candidate) && is_waived(candidate, failure) == is_known &&
         (is_known || find_fatal_waiver(candidate) == nullptr);
}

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
  const bool is_known = is_waived(test, failure);
  if (const auto& reported = session.running.reported;
      is_known && reported && has_failed(*reported)) {
    return;  // One example is enough, and shrinking each of thousands is slow.
  }
  if (!is_known && is_advisory_only(test)) {
    const std::string cause =
        with_conditions(failure.symptom, gemm_context().gemm().undocumented(test.problem));
    return report(
        {.outcome = Outcome::advisory,
         .message = fmt::format("{}\n{}\nin {}", cause, failure.message, problem_id(test.problem)),
         .cause = cause});
  }
  // Use the original failure's bit count: a shrunk problem has too few elements to measure it.
  const std::string bits =
      failure.effective_bits
          ? fmt::format("\nonly {} bits of a product are right", *failure.effective_bits)
          : "";
  const std::string found_in =
      fmt::format("{}{}\nin {}", failure.message, bits, problem_id(test.problem));
  if (!may_shrink_to(test, failure, is_known) || !gemm_context().stream().try_synchronize()) {
    return report({.message = found_in,
                   .finding = failure.finding,
                   .cause = failure.symptom,
                   .replay = id_of(test)},
                  test.problem);
  }
  SupervisedTester tester;
  Failure last = failure;
  const auto fails = [&](const GemmTestCase& candidate) {
    try {
      if (!may_shrink_to(candidate, failure, is_known)) {
        return false;
      }
      const std::optional<Failure> again = tester.run(candidate);
      if (!again || again->finding != std::string_view(failure.finding) ||
          !gemm_context().stream().try_synchronize()) {
        return false;
      }
      last = *again;
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  };
  if (!fails(test)) {
    // A supervisor reruns the case alone to learn whether it depends on earlier cases.
    return report({.message = found_in,
                   .finding = failure.finding,
                   .cause = fmt::format("{}, only {}", failure.symptom, circumstance),
                   .replay = std::string(session.worker->is_supervised() ? "" : replay_everything)},
                  test.problem);
  }
  const GemmTestCase small = shrink(test, fails);
  report({.message = fmt::format(
              "{}{}\nin {}{}", last.message, bits, problem_id(small.problem),
              small.problem == test.problem ? "" : ", shrunk from " + problem_id(test.problem)),
          .finding = last.finding,
          .cause = with_conditions(last.symptom, describe_conditions(small)),
          .replay = id_of(small)},
         test.problem);
}

void run_tests(const std::vector<GemmTestCase>& tests) {
  std::optional<SupervisedTester> tester(std::in_place);
  RefusalTracker refusals;
  std::optional<int> fewest_bits;
  for (std::size_t i = first_test_to_run(); i < tests.size(); ++i) {
    const GemmTestCase& test = tests[i];
    session.running.next_problem =
        i + 1 < tests.size() ? std::optional<std::int64_t>(i + 1) : std::nullopt;
    try {
      skip_if_fatal(test);
      const std::optional<Failure> failure = tester->run(test);
      refusals.add_run();
      if (failure) {
        tester.reset();  // Shrinking needs the memory.
        report_failure(test, *failure, "now and then, or after earlier calls");
        if (testing::Test::HasFailure() || !gemm_context().stream().try_synchronize()) {
          return;
        }
        tester.emplace();
      } else if (test.values == Values::one_product) {
        fewest_bits = std::min(tester->effective_bits(), fewest_bits.value_or(INT_MAX));
      }
    } catch (const Unsupported& refusal) {
      refusals.add_refusal(refusal, test.problem);
      refusals.check_refusals();  // Check now, since a later problem may kill the worker.
      if (testing::Test::HasFailure()) {
        return;
      }
    }
  }
  refusals.report(fewest_bits ? fmt::format("{} bits of a product are right", *fewest_bits) : "");
}

std::string take_test_in_flight() {
  const GemmTestCase* const test = test_in_flight.exchange(nullptr);
  return test == nullptr ? "" : id_of(*test);
}

}  // namespace gpuvet::conformance
