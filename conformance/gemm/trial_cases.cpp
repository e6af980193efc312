#include "conformance/gemm/trial_cases.h"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "conformance/gemm/test_case/patterned_trial.h"
#include "conformance/gemm/test_case/shrink.h"
#include "conformance/harness/known_failures.h"
#include "conformance/harness/problem_tally.h"
#include "model/problem_id.h"

namespace gpuvet::conformance {
namespace {

std::atomic<const Trial*> trial_in_flight = nullptr;

/// Runs trials, each under a deadline that suits it.
class WatchedBench {
 public:
  std::optional<Flaw> run(const Trial& trial) {
    constexpr double flops_worth_announcing = 1e8;
    if (trial.problem.flops() > flops_worth_announcing ||
        since_announced_.elapsed() > Seconds(0.5)) {
      subject.worker->begin_case(subject.running.id, trial.problem.flops());
      since_announced_ = {};
    }
    // A waiver needs to know the problem, and a hang or a SIGFPE leaves no last words.
    const bool is_announced = find_fatal_waiver(trial) != nullptr;
    if (is_announced) {
      send_in_flight(id_of(trial));
    }
    trial_in_flight = &trial;
    const Resource landing(&trial_in_flight, [is_announced](void* /*flag*/) {
      trial_in_flight = nullptr;
      if (is_announced) {
        send_in_flight();
      }
    });
    return trial.values == Values::patterned
               ? run_patterned(engine(), subject_operands(), trial, subject.worker->config().seed)
               : bench_.run(trial);
  }

  int effective_bits() const { return bench_.effective_bits(); }

 private:
  Workbench bench_ = new_workbench();
  Stopwatch since_announced_;
};

std::string with_conditions(const std::string& symptom, const std::string& conditions) {
  return conditions.empty() ? symptom : fmt::format("{}, with {}", symptom, conditions);
}

/// Whether shrinking may try `candidate`. A waived crash there would hide a failure that has no
/// waiver, and a waived flaw would stand in for it.
bool may_shrink_to(const Trial& candidate, const Flaw& flaw, bool is_known) {
  return !is_unpromised(candidate) && is_waived(candidate, flaw) == is_known &&
         (is_known || find_fatal_waiver(candidate) == nullptr);
}

}  // namespace

Workbench new_workbench() {
  return {engine().device(), engine().stream(), engine().gemm(),
          static_cast<std::uint64_t>(subject.worker->config().seed),
          subject.worker->task().workers_on_host};
}

Operands& subject_operands() {
  if (!subject.operands) {
    subject.operands = subject.worker->open_operands(engine(), *subject.device_stack);
  }
  return *subject.operands;
}

void report_flaw(const Trial& trial, const Flaw& flaw, const std::string& circumstance) {
  const bool is_known = is_waived(trial, flaw);
  if (const auto& standing = subject.running.reported;
      is_known && standing && has_failed(*standing)) {
    return;  // One example is enough, and shrinking each of thousands is slow.
  }
  if (!is_known && is_unpromised(trial)) {
    const std::string cause =
        with_conditions(flaw.symptom, engine().gemm().unpromised(trial.problem));
    return report(
        {.outcome = Outcome::advisory,
         .message = fmt::format("{}\n{}\nin {}", cause, flaw.text, problem_id(trial.problem)),
         .cause = cause});
  }
  // From the first failure, since a shrunk one has too few elements to tell.
  const std::string bits =
      flaw.effective_bits
          ? fmt::format("\nonly {} bits of a product are right", *flaw.effective_bits)
          : "";
  const std::string found_in =
      fmt::format("{}{}\nin {}", flaw.text, bits, problem_id(trial.problem));
  if (!may_shrink_to(trial, flaw, is_known) || !engine().stream().try_synchronize()) {
    return report({.message = found_in,
                   .finding = flaw.finding,
                   .cause = flaw.symptom,
                   .replay = id_of(trial)},
                  trial.problem);
  }
  WatchedBench bench;
  Flaw last = flaw;
  const auto fails = [&](const Trial& candidate) {
    try {
      if (!may_shrink_to(candidate, flaw, is_known)) {
        return false;
      }
      const std::optional<Flaw> again = bench.run(candidate);
      if (!again || again->finding != std::string_view(flaw.finding) ||
          !engine().stream().try_synchronize()) {
        return false;
      }
      last = *again;
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  };
  if (!fails(trial)) {
    // A supervisor finds out for itself whether the case needs those before it.
    return report({.message = found_in,
                   .finding = flaw.finding,
                   .cause = fmt::format("{}, only {}", flaw.symptom, circumstance),
                   .replay = std::string(subject.worker->is_supervised() ? "" : replay_everything)},
                  trial.problem);
  }
  const Trial small = shrink(trial, fails);
  report({.message = fmt::format(
              "{}{}\nin {}{}", last.text, bits, problem_id(small.problem),
              small.problem == trial.problem ? "" : ", shrunk from " + problem_id(trial.problem)),
          .finding = last.finding,
          .cause = with_conditions(last.symptom, describe_conditions(small)),
          .replay = id_of(small)},
         trial.problem);
}

void expect_trials(const std::vector<Trial>& trials) {
  std::optional<WatchedBench> bench(std::in_place);
  ProblemTally tally;
  std::optional<int> fewest_bits;
  for (std::size_t i = first_trial_to_run(); i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    subject.running.next_problem =
        i + 1 < trials.size() ? std::optional<std::int64_t>(i + 1) : std::nullopt;
    try {
      leave_out_if_fatal(trial);
      const std::optional<Flaw> flaw = bench->run(trial);
      tally.add_run();
      if (flaw) {
        bench.reset();  // Shrinking needs the memory.
        report_flaw(trial, *flaw, "now and then, or after earlier calls");
        if (testing::Test::HasFailure() || !engine().stream().try_synchronize()) {
          return;
        }
        bench.emplace();
      } else if (trial.values == Values::one_product) {
        fewest_bits = std::min(bench->effective_bits(), fewest_bits.value_or(INT_MAX));
      }
    } catch (const Unsupported& refusal) {
      tally.add_refusal(refusal, trial.problem);
      tally.judge_refusals();  // Now, since a later problem may end the worker.
      if (testing::Test::HasFailure()) {
        return;
      }
    }
  }
  tally.report(fewest_bits ? fmt::format("{} bits of a product are right", *fewest_bits) : "");
}

std::string take_trial_in_flight() {
  const Trial* const trial = trial_in_flight.exchange(nullptr);
  return trial == nullptr ? "" : id_of(*trial);
}

std::vector<TypeCase> type_cases() {
  std::vector<TypeCase> cases;
  for (const auto& [dtype, name] : names_of(DType{})) {
    cases.push_back({{std::string(name)}, dtype});
  }
  return cases;
}

void ForEachType::SetUp() {
  label_case(GetParam().dtype);
  try {
    engine().gemm().abilities().require(GetParam().dtype);
  } catch (const Unsupported& refusal) {
    report_refusal(refusal);
  }
}

}  // namespace gpuvet::conformance
