#include "sim/exercise/exercise.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "sim/exercise/faults.h"

namespace gpuvet::sim {
namespace {

constexpr Seconds rehearsal_deadline{60};
constexpr Seconds least_deadline{5};
constexpr double slowdown_allowed = 10;

std::string last_call_of(const Observation& seen) {
  std::string last;
  for (const auto& report : seen.reports) {
    const auto call = std::find_if(report.trace.rbegin(), report.trace.rend(),
                                   [](const TraceLine& line) { return line.is_call; });
    if (!report.counted && call != report.trace.rend()) {
      last = "; its last call was " + call->text;
    }
  }
  return last;
}

std::vector<Finding> findings_in(const Trial& trial, const Observation& seen, Seconds deadline) {
  using enum Finding::Kind;
  std::vector<Finding> findings;
  for (const std::string& sentence : seen.crashes) {
    findings.push_back({crash, sentence + last_call_of(seen)});
  }
  if (!seen.status) {
    findings.push_back({hang, fmt::format("still running after {:.3g} s{}", deadline.count(),
                                          last_call_of(seen))});
  }
  if (seen.calls().contains(trial.fallback_call)) {
    return findings;  // What the libraries hold from then on is no longer the program's doing.
  }
  for (const ProcessReport& report : seen.reports) {
    for (const std::string& mistake : report.misuses) {
      if (!mistake.starts_with(trial.failing_call + ':')) {
        append_new(findings, {misuse, mistake});
      }
    }
    for (const std::string& thing : report.leaks) {
      append_new(findings, {leak, thing});
    }
  }
  return findings;
}

TrialResult judge(const Trial& trial, const Observation& seen, const TrialSettings& settings) {
  TrialResult result{.trial = trial,
                     .replay = "gpuvet sim",
                     .findings = findings_in(trial, seen, settings.deadline),
                     .output = seen.output};
  for (const std::string& word : sim_arguments(trial, settings.program)) {
    result.replay += ' ' + shell_quote(word);
  }
  if (seen.status) {
    result.exit_status = seen.status->shell_code();
  }
  return result;
}

/// Gives the functions that were made to fail, and that the program then never called.
Words add_faults(const Rehearsal& rehearsal, const TrialSettings& settings, StackResult& stack) {
  const FaultPlan plan = plan_faults(rehearsal);
  const std::vector<Observation> observations = run_trials(plan.trials, settings);
  const std::vector<Finding> known = stack.trials.front().findings;
  Words unreached;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    if (const std::string& call = plan.trials[i].failing_call;
        !call.empty() && !observations[i].calls().contains(call)) {
      append_new(unreached, call);
    }
    TrialResult result = judge(plan.trials[i], observations[i], settings);
    std::erase_if(result.findings,
                  [&](const Finding& one) { return std::ranges::count(known, one) != 0; });
    stack.trials.push_back(std::move(result));
  }
  stack.symbols_left_out = plan.symbols_left_out;
  return unreached;
}

}  // namespace

bool TrialResult::failed() const {
  return !std::ranges::all_of(findings, &Finding::is_advisory);
}

ExitCode Exercise::exit_code() const {
  const auto has_failure = [](const StackResult& stack) {
    return std::ranges::any_of(stack.trials, &TrialResult::failed);
  };
  return std::ranges::any_of(stacks, has_failure) ? ExitCode::finding
         : gaps.empty()                           ? ExitCode::ok
                                                  : ExitCode::unavailable;
}

Exercise exercise(const ExerciseSettings& settings) {
  const TrialSettings first{settings.program, settings.deadline.value_or(rehearsal_deadline),
                            settings.jobs};
  const std::vector<Rehearsal> rehearsals = rehearse(settings.scenarios, first);
  Exercise result{.program = settings.program};
  for (const Rehearsal& rehearsal : best_of_each_vendor(rehearsals)) {
    const Observation& seen = rehearsal.seen;
    StackResult& stack =
        result.stacks.emplace_back(StackResult{.scenario = rehearsal.trial.sim_words.front(),
                                               .libraries = seen.linker.libraries,
                                               .unsimulated_calls = seen.unsimulated_calls(),
                                               .trials = {judge(rehearsal.trial, seen, first)}});
    for (const auto& [name, times] : seen.calls()) {
      stack.calls.push_back(name);
    }
    if (!seen.status || !seen.crashes.empty()) {
      result.gaps.push_back(
          fmt::format("No fault was tried on {}, where the program must first run to its end.",
                      stack.scenario));
      continue;
    }
    if (!seen.succeeded() || seen.has_real_runtime()) {
      result.gaps.push_back(explain_failure(rehearsal));
    } else if (stack.calls.empty()) {
      result.gaps.push_back(
          fmt::format("The program opens {} on {}, but calls nothing there. It may need arguments "
                      "to use a GPU.",
                      join(stack.libraries, ", "), stack.scenario));
    }
    TrialSettings later = first;
    later.deadline =
        settings.deadline.value_or(std::max(least_deadline, slowdown_allowed * seen.time));
    if (const Words unreached = add_faults(rehearsal, later, stack); !unreached.empty()) {
      result.gaps.push_back(explain_unreached(rehearsal, unreached));
    }
  }
  if (result.stacks.empty()) {
    result.gaps.push_back(explain_untouched(rehearsals));
  }
  return result;
}

}  // namespace gpuvet::sim
