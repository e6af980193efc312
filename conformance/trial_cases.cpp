#include "conformance/trial_cases.h"

#include <algorithm>
#include <atomic>
#include <iostream>

#include <fmt/format.h>

#include "conformance/problem_tally.h"
#include "conformance/trials/patterned_trial.h"
#include "conformance/trials/shrink.h"
#include "core/problem_spelling.h"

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
    trial_in_flight = &trial;
    const Resource landing(&trial_in_flight, [](void* /*flag*/) { trial_in_flight = nullptr; });
    return trial.values == Values::patterned
               ? run_patterned(engine(), subject_operands(), trial, subject.worker->options().seed)
               : bench_.run(trial);
  }

  int effective_bits() const { return bench_.effective_bits(); }

 private:
  Workbench bench_ = new_workbench();
  Stopwatch since_announced_;
};

/// True if it has made the flaw an advisory.
bool advise_if_unpromised(const Trial& trial, const Flaw& flaw) {
  const std::string unpromised = engine().gemm().unpromised(trial.problem);
  if (!unpromised.empty()) {
    advise(fmt::format("{}, with {}", flaw.symptom, unpromised));
  }
  return !unpromised.empty();
}

/// A batched call that is known to be broken would hide all else in the cases that mix it in.
bool are_batches_waived() {
  return std::ranges::any_of(subject.waivers, [](const Waiver& waiver) {
    return waiver.cases == "batched.*" && waiver.finding.empty();
  });
}

std::string with_conditions(const std::string& symptom, const std::string& conditions) {
  return conditions.empty() ? symptom : fmt::format("{}, with {}", symptom, conditions);
}

}  // namespace

Workbench new_workbench() {
  return {engine().device(), engine().stream(), engine().gemm(),
          static_cast<std::uint64_t>(subject.worker->options().seed),
          subject.worker->options().jobs};
}

Operands& subject_operands() {
  if (!subject.operands) {
    subject.operands = subject.worker->open_operands(engine(), *subject.rig);
  }
  return *subject.operands;
}

void report_flaw(const Trial& trial, const Flaw& flaw, const std::string& circumstance) {
  if (advise_if_unpromised(trial, flaw)) {
    return;
  }
  // From the first failure, since a shrunk one has too few elements to tell.
  const std::string bits =
      flaw.effective_bits
          ? fmt::format("\nonly {} bits of a product are right", *flaw.effective_bits)
          : "";
  const std::string found_in = fmt::format("{}{}\nin {}", flaw.text, bits, spell(trial.problem));
  if (!engine().stream().try_synchronize()) {  // Nothing more can run in this process.
    return report({.message = found_in,
                   .finding = flaw.finding,
                   .cause = flaw.symptom,
                   .replay = id_of(trial)});
  }
  WatchedBench bench;
  Flaw last = flaw;
  const auto fails = [&](const Trial& candidate) {
    try {
      if (!engine().gemm().unpromised(candidate.problem).empty()) {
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
    return report({.message = found_in,
                   .finding = flaw.finding,
                   .cause = fmt::format("{}, only {}", flaw.symptom, circumstance)});
  }
  const Trial small = shrink(trial, fails);
  report({.message = fmt::format(
              "{}{}\nin {}{}", last.text, bits, spell(small.problem),
              small.problem == trial.problem ? "" : ", shrunk from " + spell(trial.problem)),
          .finding = last.finding,
          .cause = with_conditions(last.symptom, describe_conditions(small)),
          .replay = id_of(small)});
}

void expect_trials(const std::vector<Trial>& trials) {
  std::optional<WatchedBench> bench(std::in_place);
  ProblemTally tally;
  std::optional<int> fewest_bits;
  for (const Trial& trial : trials) {
    try {
      if (trial.problem.batched && trials.size() > 1 && are_batches_waived()) {
        throw Unsupported(SkipReason::not_run,
                          "batches are left out, since the batched suite has a waiver");
      }
      const std::optional<Flaw> flaw = bench->run(trial);
      tally.add_run();
      if (flaw && advise_if_unpromised(trial, *flaw)) {
        if (!engine().stream().try_synchronize()) {
          return;
        }
      } else if (flaw) {
        bench.reset();
        return report_flaw(trial, *flaw, "now and then, or after earlier calls");
      }
      if (trial.values == Values::one_product) {
        fewest_bits = std::min(bench->effective_bits(), fewest_bits.value_or(INT_MAX));
      }
    } catch (const Unsupported& refusal) {
      tally.add_refusal(refusal);
    }
  }
  tally.report(fewest_bits ? fmt::format("{} bits of a product are right", *fewest_bits) : "");
}

void name_trial_in_flight() {
  if (const Trial* const trial = trial_in_flight.exchange(nullptr)) {
    send_in_flight(id_of(*trial));
    if (!subject.worker->is_supervised()) {
      std::cerr << "\ngpuvet: the process is dying in " << id_of(*trial) << '\n';
    }
  }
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
