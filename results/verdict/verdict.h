// The one verdict that the exit code, the terminal and every report show.
#pragma once

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// Why a verdict is not PASS. The first that applies gives the exit code. Results store the names:
/// never rename one.
enum class Cause {
  unusable,        // UNAVAILABLE: a required target or device is absent or does not load.
  failure,         // FAIL: a wrong result, a crash, or an installed library that does not work.
  regression,      // FAIL: worse than the baseline.
  stopped,         // INCOMPLETE: a signal or the time limit ended the command.
  unsupported,     // UNAVAILABLE: no library ran a type, shape or stage that was asked for.
  no_baseline,     // UNAVAILABLE: a store that was named has no baseline for a timing.
  not_run,         // INCOMPLETE: work that applies was left undone.
  unclear,         // INCOMPLETE: noise or another process may hide a slowdown.
  not_comparable,  // INCOMPLETE: the old timings are not comparable with the new ones.
};

constexpr EnumNames<Cause, 9> names_of(Cause /*tag*/) {
  return {{{Cause::unusable, "unusable"},
           {Cause::failure, "failure"},
           {Cause::regression, "regression"},
           {Cause::stopped, "stopped"},
           {Cause::unsupported, "unsupported"},
           {Cause::no_baseline, "no-baseline"},
           {Cause::not_run, "not-run"},
           {Cause::unclear, "unclear"},
           {Cause::not_comparable, "not-comparable"}}};
}

/// One reason why the verdict is not PASS.
struct Issue {
  Cause cause;
  std::string text;

  bool operator==(const Issue&) const = default;
};

struct Verdict {
  ExitCode code = ExitCode::ok;
  std::string reason;         // What a pass covered, or else the issues in one line.
  std::vector<Issue> issues;  // The most severe first.

  bool has(Cause cause) const;
};

/// Returns PASS, with `coverage` as its reason, only if there are no issues.
Verdict decide(std::vector<Issue> issues, std::string coverage);

struct Comparison;

/// The issues that keep a result from passing, whatever it is compared with.
std::vector<Issue> find_issues(const Result& result);

/// What a pass did and did not cover, such as "8 GPUs, 3 targets, 7 types, 2140 checks, no slowdown
/// over 3%; 4 skipped". `comparison` may be null.
std::string describe_coverage(const std::vector<Run>& runs, const Comparison* comparison);

/// The verdict on a result and, if it has one, on its comparison with older results.
Verdict verdict_of(const Result& result, const Comparison* comparison = nullptr);

/// Such as "; 1 warning of a missing GPU", to follow the coverage. Empty if there is none.
std::string describe_warnings(const Result& result);

/// The verdict as a result stores it.
Conclusion to_conclusion(const Verdict& verdict);

/// Like verdict_of(), but includes what `gpuvet run` concluded from its baselines at the time.
Verdict stored_verdict(const Result& result);

/// Such as "PASS".
std::string_view verdict_word(const Verdict& verdict);

/// Such as "PASS (simulated): 8 GPUs, 7 types, no slowdown over 3%".
std::string describe(const Verdict& verdict, bool simulated);

}  // namespace gpuvet
