#include "results/report/entries.h"

#include <algorithm>
#include <unordered_map>

#include "model/result/hardware.h"
#include "results/compare/pairing.h"
#include "results/compare/rounds.h"
#include "results/compare/stack_changes.h"
#include "results/sequences.h"
#include "results/terminal/tables.h"

namespace gpuvet {
namespace {

constexpr std::size_t max_entries = 12;

const std::string& date_of(const RunOfResult& run) {
  return run.result->context.date;
}

bool is_same_target_and_device(const RunOfResult& first, const RunOfResult& second) {
  const Run& a = *first.run;
  const Run& b = *second.run;
  return a.target.name == b.target.name && is_same_hardware(a, b) &&
         a.device().uuid == b.device().uuid && a.device().index == b.device().index &&
         a.stack().simulated == b.stack().simulated &&
         first.result->context.host_name == second.result->context.host_name;
}

bool has_same_stack(const ReportEntry& entry, const RunOfResult& run) {
  const RunOfResult& first = entry.sources.front();
  // The two sides of `ab` may have one stack.
  return std::ranges::count(entry.sources, run.result, &RunOfResult::result) == 0 &&
         is_same_target_and_device(first, run) && stack_facts(first) == stack_facts(run);
}

/// A layer records its weights' buffer as its algorithm, but there is no choice to make.
std::optional<std::int64_t> tuning_of(const RunOfResult& run) {
  return has_layers(*run.run) ? std::nullopt : algorithms_tried(run);
}

bool is_timed_alike(const ReportEntry& entry, const RunOfResult& run) {
  const auto agree = [](const auto& one, const auto& other) {
    return !one || !other || one == other;
  };
  const RunOfResult& first = entry.sources.front();
  return has_same_setup(*first.run, *run.run) && agree(first.run->setup.ecc, run.run->setup.ecc) &&
         agree(entry.algorithms, tuning_of(run)) &&
         (run.run->device().kind != DeviceKind::cpu ||
          first.result->context.num_cpus == run.result->context.num_cpus);
}

void add_timed(std::vector<ReportEntry>& entries, const RunOfResult& run) {
  ReportEntry& entry = find_or_add(entries, [&](const ReportEntry& one) {
    return has_same_stack(one, run) && is_timed_alike(one, run);
  });
  entry.sources.insert(std::ranges::upper_bound(entry.sources, date_of(run), {}, date_of), run);
  ++entry.timed_sources;
  if (const std::optional<std::int64_t> tried = tuning_of(run)) {
    entry.algorithms = tried;
  }
}

/// Conformance results apply to every entry with the same stack, however that was timed.
void add_checked(std::vector<ReportEntry>& entries, const RunOfResult& run) {
  bool is_placed = !run.run->measurements.empty();
  for (ReportEntry& entry : entries) {
    if (has_same_stack(entry, run)) {
      entry.sources.push_back(run);
      is_placed = true;
    }
  }
  if (!is_placed) {
    entries.push_back({.sources = {run}});
  }
}

/// A later result replaces an earlier one, unless the earlier failed or the later was skipped.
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

/// Keeps the latest usable timing. A failed timing that is not kept is recorded as a case.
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

void merge_sources(ReportEntry& entry) {
  entry.run = *entry.sources.front().run;
  for (std::size_t i = 1; i < entry.sources.size(); ++i) {
    const Run& later = *entry.sources[i].run;
    merge_cases(entry.run.cases, later.cases);
    merge_cases(entry.run.health.checks, later.health.checks);
    if (i < entry.timed_sources) {
      merge_timings(entry.run, later.measurements);
    }
    for (const KernelRecord& kernel : later.kernels) {
      add_kernel(entry.run.kernels, kernel);
    }
  }
}

std::set<std::string> gemms_timed_by(const ReportEntry& entry) {
  std::set<std::string> ids;
  for (const Measurement& timing : entry.run.measurements) {
    if (timing.is_plain_gemm() && is_usable(timing)) {
      ids.insert(timing.check.id);
    }
  }
  return ids;
}

/// Removes entries whose device has had a newer stack since: first each that lacks a shape of the
/// newest, and then the oldest until at most max_entries remain. Returns the number removed.
std::size_t drop_superseded(std::vector<ReportEntry>& entries) {
  std::set<std::pair<std::string, std::size_t>> earlier;
  std::set<std::size_t> dropped;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const ReportEntry* latest = &entries[i];
    for (const ReportEntry& other : entries) {
      if (is_same_target_and_device(latest->sources.front(), other.sources.front()) &&
          latest->result().context.date < other.result().context.date) {
        latest = &other;
      }
    }
    // A newer stack does not cure a card, and an entry with no timing spoils no comparison.
    const std::vector<CaseResult>& health = entries[i].run.health.checks;
    const bool is_health_record =
        count(health, Outcome::failed) > 0 || (entries[i].timed_sources == 0 && !health.empty());
    if (is_health_record ||
        stack_facts(latest->sources.front()) == stack_facts(entries[i].sources.front())) {
      continue;
    }
    earlier.emplace(entries[i].result().context.date, i);
    if (!std::ranges::includes(gemms_timed_by(entries[i]), gemms_timed_by(*latest))) {
      dropped.insert(i);
    }
  }
  for (const auto& [date, index] : earlier) {
    if (entries.size() - dropped.size() > max_entries) {
      dropped.insert(index);
    }
  }
  return std::erase_if(entries, [&, first = entries.data()](const ReportEntry& one) {
    return dropped.contains(&one - first);
  });
}

}  // namespace

std::vector<ReportEntry> make_entries(const std::vector<Result>& results, std::size_t& superseded) {
  std::vector<ReportEntry> entries;
  const std::vector<RunOfResult> runs = runs_in(results);
  for (const RunOfResult& run : runs) {
    if (!run.run->measurements.empty()) {
      add_timed(entries, run);
    }
  }
  for (const RunOfResult& run : runs) {
    add_checked(entries, run);
  }
  std::ranges::for_each(entries, merge_sources);
  superseded = drop_superseded(entries);
  std::size_t findings = 0;
  for (ReportEntry& entry : entries) {
    entry.collect_findings(findings);
  }
  assign_names(entries);
  return entries;
}

}  // namespace gpuvet
