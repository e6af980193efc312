#include "results/report/lineup.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "results/compare/hardware.h"
#include "results/compare/pairing.h"
#include "results/compare/rounds.h"
#include "results/compare/stack_changes.h"

namespace gpuvet {
namespace {

constexpr std::size_t most_legible = 12;

const std::string& date_of(const RunOfResult& run) {
  return run.result->context.date;
}

bool is_same_place(const RunOfResult& first, const RunOfResult& second) {
  const DeviceInfo& one = first.run->device_stack.device;
  const DeviceInfo& other = second.run->device_stack.device;
  return first.run->target.name == second.run->target.name &&
         is_same_hardware(*first.run, *second.run) && one.uuid == other.uuid &&
         one.index == other.index &&
         first.result->context.host_name == second.result->context.host_name &&
         first.run->device_stack.stack.simulated == second.run->device_stack.stack.simulated;
}

bool has_same_stack(const ReportEntry& contender, const RunOfResult& run) {
  const RunOfResult& first = contender.sources.front();
  // The two sides of `ab` may have one stack.
  return std::ranges::count(contender.sources, run.result, &RunOfResult::result) == 0 &&
         is_same_place(first, run) && stack_facts(first) == stack_facts(run);
}

std::optional<std::int64_t> algorithms_tried(const RunOfResult& run) {
  const bool had_choice = std::ranges::any_of(
      run.run->measurements, [](const Measurement& one) { return !one.algorithms.empty(); });
  return had_choice ? std::optional<std::int64_t>(run.result->settings.algorithms.value_or(1))
                    : std::nullopt;
}

bool is_timed_alike(const ReportEntry& contender, const RunOfResult& run) {
  const auto agree = [](const auto& one, const auto& other) {
    return !one || !other || one == other;
  };
  const RunOfResult& first = contender.sources.front();
  return is_set_up_alike(*first.run, *run.run) && agree(first.run->setup.ecc, run.run->setup.ecc) &&
         agree(contender.algorithms, algorithms_tried(run)) &&
         (run.run->device_stack.device.kind != DeviceKind::cpu ||
          first.result->context.num_cpus == run.result->context.num_cpus);
}

std::vector<RunOfResult> runs_in(const std::vector<Result>& results) {
  std::vector<RunOfResult> runs;
  for (const Result& result : results) {
    for (const Run& run : result.runs) {
      runs.push_back({&result, &run});
    }
  }
  return runs;
}

void add_timed(std::vector<ReportEntry>& contenders, const RunOfResult& run) {
  const auto found = std::ranges::find_if(contenders, [&](const ReportEntry& contender) {
    return has_same_stack(contender, run) && is_timed_alike(contender, run);
  });
  ReportEntry& contender = found != contenders.end() ? *found : contenders.emplace_back();
  contender.sources.insert(std::ranges::upper_bound(contender.sources, date_of(run), {}, date_of),
                           run);
  ++contender.timed_sources;
  if (const std::optional<std::int64_t> tried = algorithms_tried(run)) {
    contender.algorithms = tried;
  }
}

/// What a run found holds for its stack, however that was timed.
void add_checked(std::vector<ReportEntry>& contenders, const RunOfResult& run) {
  bool is_placed = !run.run->measurements.empty();
  for (ReportEntry& contender : contenders) {
    if (has_same_stack(contender, run)) {
      contender.sources.push_back(run);
      is_placed = true;
    }
  }
  if (!is_placed) {
    contenders.push_back({.sources = {run}});
  }
}

bool is_usable(const Measurement& timing) {
  return !timing.samples.empty() && doubt_about(timing).empty();
}

/// A later case takes an earlier one's place, unless that failed or the later was skipped.
void merge_cases(std::vector<CaseResult>& cases, const std::vector<CaseResult>& later) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    places[cases[i].id] = i;
  }
  for (const CaseResult& check : later) {
    const auto [place, is_new] = places.try_emplace(check.id, cases.size());
    if (is_new) {
      cases.push_back(check);
    } else if (cases[place->second].outcome != Outcome::failed &&
               check.outcome != Outcome::skipped) {
      cases[place->second] = check;
    }
  }
}

/// The latest usable timing stands. A failed one that gives way becomes a case.
void merge_timings(Run& run, const std::vector<Measurement>& later) {
  const auto key = [](const Measurement& timing) {
    return std::array{timing.check.id, timing.cache_mode, timing.method};
  };
  std::map<std::array<std::string, 3>, std::size_t> places;
  for (std::size_t i = 0; i < run.measurements.size(); ++i) {
    places[key(run.measurements[i])] = i;
  }
  for (Measurement timing : later) {
    const auto place = places.find(key(timing));
    if (place == places.end()) {
      run.measurements.push_back(std::move(timing));
      continue;
    }
    Measurement& kept = run.measurements[place->second];
    if (is_usable(timing) || kept.check.outcome == Outcome::skipped) {
      std::swap(kept, timing);
    }
    if (has_failed(timing.check) && !has_failed(kept.check)) {
      merge_cases(run.cases, {timing.check});
    }
  }
}

void merge_sources(ReportEntry& contender) {
  contender.run = *contender.sources.front().run;
  for (std::size_t i = 1; i < contender.sources.size(); ++i) {
    const Run& later = *contender.sources[i].run;
    merge_cases(contender.run.cases, later.cases);
    if (i < contender.timed_sources) {
      merge_timings(contender.run, later.measurements);
    }
    for (const KernelRecord& kernel : later.kernels) {
      add_kernel(contender.run.kernels, kernel);
    }
  }
}

std::set<std::string> gemms_timed_by(const ReportEntry& contender) {
  std::set<std::string> ids;
  for (const Measurement& timing : contender.run.measurements) {
    if (timing.is_plain_gemm() && is_usable(timing)) {
      ids.insert(timing.check.id);
    }
  }
  return ids;
}

/// Of those whose device has had another stack since, drops each that lacks a shape of the latest,
/// and then the oldest until the rest are legible. Gives their number.
std::size_t thin_out(std::vector<ReportEntry>& contenders) {
  std::set<std::pair<std::string, std::size_t>> earlier;
  std::set<std::size_t> dropped;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const ReportEntry* latest = &contenders[i];
    for (const ReportEntry& other : contenders) {
      if (is_same_place(latest->sources.front(), other.sources.front()) &&
          latest->result().context.date < other.result().context.date) {
        latest = &other;
      }
    }
    if (stack_facts(latest->sources.front()) == stack_facts(contenders[i].sources.front())) {
      continue;
    }
    earlier.emplace(contenders[i].result().context.date, i);
    if (!std::ranges::includes(gemms_timed_by(contenders[i]), gemms_timed_by(*latest))) {
      dropped.insert(i);
    }
  }
  for (const auto& [date, index] : earlier) {
    if (contenders.size() - dropped.size() > most_legible) {
      dropped.insert(index);
    }
  }
  return std::erase_if(contenders, [&, first = contenders.data()](const ReportEntry& one) {
    return dropped.contains(&one - first);
  });
}

}  // namespace

Lineup line_up(const std::vector<Result>& results) {
  std::vector<ReportEntry> contenders;
  const std::vector<RunOfResult> runs = runs_in(results);
  for (const RunOfResult& run : runs) {
    if (!run.run->measurements.empty()) {
      add_timed(contenders, run);
    }
  }
  for (const RunOfResult& run : runs) {
    add_checked(contenders, run);
  }
  std::ranges::for_each(contenders, merge_sources);
  const std::size_t superseded = thin_out(contenders);
  std::size_t findings = 0;
  for (ReportEntry& contender : contenders) {
    contender.gather_findings(findings);
  }
  give_names(contenders);
  return {std::move(contenders), superseded};
}

}  // namespace gpuvet
