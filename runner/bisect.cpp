#include "runner/bisect.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "results/verdict/verdict.h"
#include "runner/conform.h"

namespace gpuvet {
namespace {

bool shows_change(const RunComparison& changes) {
  return is_for_the_worse(changes) || !changes.newly_passing.empty() ||
         std::ranges::any_of(changes.speeds, &SpeedChange::is_step);
}

void narrow(const Boundary& range, const CompareInstalls& compare, Bisection& bisection) {
  if (!shows_change(range.changes)) {
    if (std::ranges::count(range.changes.speeds, SpeedVerdict::inconclusive,
                           &SpeedChange::verdict) > 0) {
      bisection.unsettled.push_back(range);
    }
    return;
  }
  std::vector<Boundary>& found = bisection.boundaries;
  const std::size_t known = found.size();
  if (const std::size_t middle = (range.before + range.after) / 2; middle != range.before) {
    narrow({range.before, middle, compare(range.before, middle)}, compare, bisection);
    narrow({middle, range.after, compare(middle, range.after)}, compare, bisection);
  }
  // Neither half may show a slowdown that both have a part in.
  const bool is_explained = std::any_of(
      found.begin() + static_cast<std::ptrdiff_t>(known), found.end(), [&](const Boundary& part) {
        return is_for_the_worse(part.changes) || !is_for_the_worse(range.changes);
      });
  if (!is_explained) {
    found.push_back(range);
  }
}

void require_usable(const Result& install) {
  if (!install.unusable.empty()) {
    const UnusableTarget& unusable = install.unusable.front();
    throw Error(ExitCode::unavailable, explain(to_string(unusable.target), unusable.problem));
  }
}

}  // namespace

bool is_for_the_worse(const RunComparison& changes) {
  return !changes.newly_failing.empty() || !changes.no_longer_run.empty() ||
         std::ranges::count(changes.speeds, SpeedVerdict::regressed, &SpeedChange::verdict) > 0;
}

Bisection bisect(std::size_t installs, const CompareInstalls& compare) {
  Bisection bisection{compare(0, installs - 1)};
  narrow({0, installs - 1, bisection.ends}, compare, bisection);
  return bisection;
}

Bisection bisect_conformance(const std::vector<Result>& installs, const ConformRequest& request,
                             Timeout timeout, Progress& progress) {
  std::map<std::size_t, Result> checked;
  const auto outcome_of = [&](std::size_t place) {
    const auto [entry, is_new] = checked.try_emplace(place, installs[place]);
    Result& result = entry->second;
    if (is_new) {
      Recorder recorder(result);
      conform(request, timeout, recorder, progress);
      require_usable(result);
      if (const Verdict verdict = verdict_of(result); verdict.code == ExitCode::unavailable) {
        throw Error(verdict.code, verdict.reason);
      }
      for (CaseResult& check : result.runs.front().cases) {
        check.outcome = has_failed(check) ? Outcome::failed : check.outcome;
      }
    }
    return RunOfResult{&result, &result.runs.front()};
  };
  return bisect(installs.size(), [&](std::size_t before, std::size_t after) {
    const RunOfResult earlier = outcome_of(before);
    return compare_runs(earlier, outcome_of(after), {});
  });
}

Bisection bisect_speed(const std::vector<Result>& installs, AbRequest request, Progress& progress) {
  return bisect(installs.size(), [&](std::size_t before, std::size_t after) {
    Result a = installs[before];
    Result b = installs[after];
    progress.finish(fmt::format("{} against {}", b.runs.front().label, a.runs.front().label));
    RunComparison changes = measure_in_turns(a, b, request, progress);
    require_usable(a);
    require_usable(b);
    if (request.only.empty()) {  // These are the ends. Only what differs there is followed.
      if (changes.speeds.empty() && !shows_change(changes)) {
        throw Error(ExitCode::unavailable,
                    "no timing of the first install and the last could be compared");
      }
      for (const SpeedChange& speed : changes.speeds) {
        if (speed.is_step()) {
          request.only.push_back(speed.id);
        }
      }
      for (const auto* cases :
           {&changes.newly_failing, &changes.newly_passing, &changes.no_longer_run}) {
        std::ranges::transform(*cases, std::back_inserter(request.only), &CaseResult::id);
      }
    }
    return changes;
  });
}

}  // namespace gpuvet
