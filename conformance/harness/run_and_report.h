#pragma once

// Runs a list of GEMMs or layers as the running GoogleTest case: applies waivers, tracks refusals,
// and shrinks a failure. A `Runner` has these members:
//
//   TestCase                           has a `problem`, and overloads of id_of() and shrink()
//   run(test)                          returns an optional Failure, or throws Unsupported
//   release_memory()                   frees what it keeps from one test to the next
//   summary()                          the message of a case that passes
//   conditions(test, failure, fails)   static: what a shrunk failure depends on

#include <fmt/format.h>

#include "conformance/harness/harness.h"
#include "conformance/harness/known_failures.h"
#include "conformance/harness/refusal_tracker.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {

inline std::string with_conditions(const std::string& symptom, const std::string& conditions) {
  return conditions.empty() ? symptom : fmt::format("{}, with {}", symptom, conditions);
}

/// True if shrinking may try `candidate`. It must not turn a failure into another known one, or run
/// into a waived crash that would hide a new one. `known` is the failure's known_reason().
inline bool may_shrink_to(const GemmProblem& candidate, const Failure& failure,
                          const std::optional<std::string>& known) {
  return !is_advisory_only(candidate) && known_reason(candidate, failure) == known &&
         (known || find_fatal_waiver(candidate) == nullptr);
}

/// Reports a failure, after shrinking `test` if it also fails when run alone. If it does not,
/// `circumstance` is reported as the condition, such as "from several threads".
template <class Runner>
void shrink_and_report(const typename Runner::TestCase& test, const Failure& failure,
                       const std::string& circumstance) {
  using TestCase = typename Runner::TestCase;
  const GemmProblem& problem = test.problem;
  const std::optional<std::string> known = known_reason(problem, failure);
  const bool is_known = known.has_value();
  if (const auto& reported = session.running.reported;
      is_known && reported && has_failed(*reported)) {
    return;  // One example is enough, and shrinking each of thousands is slow.
  }
  if (!is_known && is_advisory_only(problem)) {
    const std::string cause =
        with_conditions(failure.symptom, gemm_context().gemm().undocumented(problem));
    return report(
        {.outcome = Outcome::advisory,
         .message = fmt::format("{}\n{}\nin {}", cause, failure.message, problem_id(problem)),
         .cause = cause});
  }
  // Use the original failure's bit count: a shrunk problem has too few elements to measure it.
  const std::string bits =
      failure.effective_bits
          ? fmt::format("\nonly {} bits of a product are right", *failure.effective_bits)
          : "";
  const std::string found_in =
      fmt::format("{}{}\nin {}", failure.message, bits, problem_id(problem));
  if (!may_shrink_to(problem, failure, known) || !gemm_context().stream().try_synchronize()) {
    return report({.message = found_in,
                   .finding = failure.finding,
                   .cause = failure.symptom,
                   .replay = id_of(test)},
                  problem);
  }
  Runner runner;
  Failure last = failure;
  const std::function<bool(const TestCase&)> fails = [&](const TestCase& candidate) {
    try {
      if (!may_shrink_to(candidate.problem, failure, known)) {
        return false;
      }
      const std::optional<Failure> again = runner.run(candidate);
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
                  problem);
  }
  const TestCase small = shrink(test, fails);
  const Failure shrunk = last;  // Finding the conditions may run more problems.
  report({.message =
              fmt::format("{}{}\nin {}{}", shrunk.message, bits, problem_id(small.problem),
                          small.problem == problem ? "" : ", shrunk from " + problem_id(problem)),
          .finding = shrunk.finding,
          .cause = with_conditions(shrunk.symptom, Runner::conditions(small, shrunk, fails)),
          .replay = id_of(small)},
         problem);
}

/// Runs `tests` in order, and stops at the first failure that is neither waived nor advisory. Skips
/// the case if the target can run none of them, and records the count if it refuses only some.
template <class Runner>
void run_and_report(const std::vector<typename Runner::TestCase>& tests,
                    RefusalTracker refusals = {}) {
  Runner runner;
  for (std::size_t i = first_test_to_run(); i < tests.size(); ++i) {
    const auto& test = tests[i];
    session.running.next_problem =
        i + 1 < tests.size() ? std::optional<std::int64_t>(i + 1) : std::nullopt;
    try {
      skip_if_fatal(test.problem);
      const std::optional<Failure> failure = runner.run(test);
      refusals.add_run();
      if (failure) {
        runner.release_memory();  // Shrinking needs it.
        shrink_and_report<Runner>(test, *failure, "now and then, or after earlier calls");
        if (testing::Test::HasFailure() || !gemm_context().stream().try_synchronize()) {
          return;
        }
      }
    } catch (const Unsupported& refusal) {
      refusals.add_refusal(refusal, test.problem);
      refusals.check_refusals();  // Check now, since a later problem may kill the worker.
      if (testing::Test::HasFailure()) {
        return;
      }
    }
  }
  refusals.report(runner.summary());
}

}  // namespace gpuvet::conformance
