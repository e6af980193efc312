#include "runner/workload/feature_gaps.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>

#include "model/config/workload_plan.h"
#include "model/problem_id.h"
#include "model/result/metrics.h"
#include "results/workload/parts.h"
#include "runner/supervisor/probes.h"

namespace gpuvet {
namespace {

/// One id's checks on the two sides.
struct CheckPair {
  std::array<CaseResult*, 2> sides{};
  std::string problem;  // Empty for a variation of a row.

  auto count_lacking() const {
    return std::ranges::count(sides, false, &CaseResult::is_applicable);
  }
};

std::map<std::string, CheckPair> pair_workload_checks(Result& a, Result& b) {
  std::set<std::string> rows{""};
  for (const auto& [own, ids] : whole_workload(b.settings).ids_of_problem) {
    rows.insert(ids.begin(), ids.end());
  }
  std::map<std::string, CheckPair> pairs;
  for (const std::size_t side : {0U, 1U}) {
    const auto add = [&](CaseResult& check, const std::string& problem) {
      pairs[check.id].sides[side] = &check;
      pairs[check.id].problem = problem;
    };
    Run& run = (side == 0 ? a : b).runs.front();
    for (CaseResult& check : run.cases) {
      if (check.id.starts_with(workload_suite)) {
        add(check, check.requested);
      }
    }
    for (Measurement& timing : run.measurements) {
      if (timing.is_plain_gemm()) {
        add(timing.check, timing.check.id.substr(gemm_prefix.size()));
      }
    }
  }
  std::erase_if(pairs, [&](const auto& entry) {
    return !rows.contains(entry.second.problem) ||
           std::ranges::count(entry.second.sides, nullptr) > 0;
  });
  return pairs;
}

/// Returns the Lt target of the run's vendor, unless the run is of that target.
std::optional<CatalogEntry> lt_target_beside(const Run& run) {
  const std::vector<CatalogEntry> targets = read_catalog().targets;
  const auto own = std::ranges::find(targets, run.target.name, &CatalogEntry::name);
  const auto lt = std::ranges::find_if(targets, [&](const CatalogEntry& entry) {
    return entry.is_lt && own != targets.end() && !own->is_lt && entry.platform == own->platform;
  });
  return lt != targets.end() ? std::optional(*lt) : std::nullopt;
}

bool suits_lt(const GemmProblem& problem, const CatalogEntry& lt) {
  return problem.batch_api != BatchApi::grouped &&
         (!problem.fast_accumulation || lt.platform == Platform::cuda) &&
         (is_fp8(problem.dtype) || !features_of(problem).empty());
}

void suggest_lt_target(const std::map<std::string, CheckPair>& pairs, const Run& run) {
  const auto runs_nowhere = [](const auto& entry) {
    return entry.second.count_lacking() == 2 && !entry.second.problem.empty();
  };
  const std::optional<CatalogEntry> lt =
      std::ranges::any_of(pairs, runs_nowhere) ? lt_target_beside(run) : std::nullopt;
  for (const auto& entry : pairs) {
    if (lt && runs_nowhere(entry) && suits_lt(parse_problem(entry.second.problem), *lt)) {
      for (CaseResult* check : entry.second.sides) {
        check->message += "; try the target " + lt->name;
      }
    }
  }
}

/// Discards what only one side ran, since it has nothing to be compared with.
void skip_unmatched(CaseResult& check, const std::string& reason, Run& run) {
  check.outcome = Outcome::skipped;
  check.skip_reason = SkipReason::not_applicable;
  check.message = reason;
  for (Measurement& timing : run.measurements) {
    if (&timing.check == &check) {
      timing.samples.clear();
      timing.checked_calls.reset();
      update_readings(timing);
    }
  }
}

}  // namespace

void set_aside_feature_gaps(Result& a, Result& b) {
  if (b.settings.workload.rows.empty()) {
    return;
  }
  const std::array runs{&a.runs.front(), &b.runs.front()};
  const bool targets_differ = runs[0]->target.name != runs[1]->target.name;
  const std::map<std::string, CheckPair> pairs = pair_workload_checks(a, b);
  suggest_lt_target(pairs, *runs[1]);
  for (const auto& [id, pair] : pairs) {
    if (pair.count_lacking() < (targets_differ ? 1 : 2) ||
        (!pair.problem.empty() && features_of(parse_problem(pair.problem)).empty())) {
      continue;
    }
    for (const std::size_t side : {0U, 1U}) {
      CaseResult& check = *pair.sides[side];
      if (check.outcome == Outcome::passed) {
        skip_unmatched(
            check, fmt::format("on {}, {}", runs[1 - side]->label, pair.sides[1 - side]->message),
            *runs[side]);
      }
    }
  }
}

}  // namespace gpuvet
