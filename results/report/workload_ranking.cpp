#include "results/report/workload_ranking.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "results/report/fp8_names.h"
#include "results/report/ranking.h"
#include "results/sequences.h"
#include "results/workload/labels.h"
#include "results/workload/sentences.h"

namespace gpuvet {
namespace {

/// The comparison group of each timing that is fit to be ranked.
using GroupOfTiming = std::unordered_map<const Measurement*, const ComparisonGroup*>;

GroupOfTiming groups_by_timing(const std::vector<ComparisonGroup>& groups) {
  GroupOfTiming group_of;
  for (const ComparisonGroup& group : groups) {
    for (const ComparisonGroup::Row& row : group.rows) {
      for (const auto& timing : row.timings) {
        if (timing) {
          group_of[timing->measurement] = &group;
        }
      }
    }
  }
  return group_of;
}

/// The group of each row of a total. A row that is not fit to be ranked has null.
std::vector<const ComparisonGroup*> conditions_of(const Total& total, const Run& run,
                                                  const GroupOfTiming& group_of) {
  const TimingsByProblem timings(run);
  return transformed(total.rows, [&](const TimedRow& row) {
    const auto group = group_of.find(timings.find(row.gemm));
    return group != group_of.end() ? group->second : nullptr;
  });
}

/// The rows of a part, whichever format of FP8 it is in.
std::vector<std::pair<std::string, double>> ocp_rows(const WorkloadPart& part) {
  return transformed(part.rows, [](const CountedGemm& row) {
    return std::pair(ocp_name(row.problem), row.calls);
  });
}

/// `part`, and the same part in the other format of FP8 unless an entry timed both.
std::vector<WorkloadPart> ranked_with(const WorkloadPart& part,
                                      const std::vector<WorkloadPart>& parts,
                                      const std::vector<ReportEntry>& entries) {
  const auto twin = std::ranges::find_if(parts, [&](const WorkloadPart& other) {
    return other.title != part.title && ocp_name(other.title) == ocp_name(part.title) &&
           ocp_rows(other) == ocp_rows(part);
  });
  const auto timed_both = [&](const ReportEntry& entry) {
    return totals_of({part, *twin}, entry.run).size() > 1;
  };
  return twin == parts.end() || std::ranges::any_of(entries, timed_both) ? std::vector{part}
                                                                         : std::vector{part, *twin};
}

/// Ranks only the entries that timed every row that any entry timed, so that leaving a row out can
/// never win.
TotalRanking rank_part(const std::vector<WorkloadPart>& formats,
                       const std::vector<ReportEntry>& entries, const GroupOfTiming& group_of) {
  TotalRanking ranking;
  std::set<std::string> timed_by_any;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (Total& total : totals_of(formats, entries[i].run)) {
      for (const TimedRow& row : total.rows) {
        timed_by_any.insert(ocp_name(row.gemm.problem));
      }
      ranking.push_back({i, std::move(total)});
    }
  }
  std::vector<const ComparisonGroup*> ranked_conditions;
  for (auto& [entry, total, why_unranked] : ranking) {
    const auto conditions = conditions_of(total, entries[entry].run, group_of);
    if (std::ranges::count(conditions, nullptr) > 0) {
      why_unranked =
          total.interference.empty() ? "disqualified by a wrong result" : total.interference;
    } else if (total.rows.size() < timed_by_any.size()) {
      why_unranked = fmt::format("lacks {} that another target timed",
                                 count_of(timed_by_any.size() - total.rows.size(), "GEMM"));
    } else if (ranked_conditions.empty()) {
      ranked_conditions = conditions;
    } else if (conditions != ranked_conditions) {
      why_unranked = "timed under other conditions";
    }
  }
  std::ranges::stable_sort(ranking, {}, [](const EntryTotal& one) {
    const bool is_ranked = one.why_unranked.empty();
    return std::pair(!is_ranked, is_ranked ? one.total.time().ratio : -one.total.coverage.flops);
  });
  return ranking;
}

bool is_same_workload(const RunConfig& one, const RunConfig& other) {
  return one.shapes_file == other.shapes_file || one.workload.rows == other.workload.rows;
}

/// The workload that `result` ran. Adds it if it is new.
ReportedWorkload& workload_for(const Result& result, std::vector<ReportedWorkload>& workloads) {
  ReportedWorkload& workload = find_or_add(workloads, [&](const ReportedWorkload& known) {
    return is_same_workload(known.result->settings, result.settings);
  });
  workload.result = workload.result != nullptr ? workload.result : &result;
  return workload;
}

bool is_ranked_already(const WorkloadPart& part, const ReportedWorkload& workload) {
  return std::ranges::any_of(workload.rankings, [&](const TotalRanking& ranking) {
    return std::ranges::any_of(ranking, [&](auto& one) { return one.total.part == part.title; });
  });
}

/// `name`, with the part if the ranking has it in two formats of FP8.
std::string with_format(const std::string& name, const Total& total, const TotalRanking& ranking) {
  const bool has_two =
      std::ranges::any_of(ranking, [&](auto& one) { return one.total.part != total.part; });
  return has_two ? total_title(name, total) : name;
}

}  // namespace

std::vector<ReportedWorkload> rank_workloads(const std::vector<Result>& results,
                                             const std::vector<ReportEntry>& entries,
                                             const std::vector<ComparisonGroup>& groups) {
  std::vector<const Result*> latest_first = transformed(results, [](auto& one) { return &one; });
  std::erase_if(latest_first, [](const Result* one) { return coverage_by_device(*one).empty(); });
  std::ranges::stable_sort(latest_first, std::greater{},
                           [](const Result* one) { return one->context.date; });
  const GroupOfTiming group_of = groups_by_timing(groups);
  std::vector<ReportedWorkload> workloads;
  for (const Result* result : latest_first) {
    ReportedWorkload& workload = workload_for(*result, workloads);
    for (const std::string& remark : workload_remarks(*result)) {
      append_new(workload.remarks, remark);
    }
    const std::vector<WorkloadPart> parts = parts_of(result->settings);
    for (const WorkloadPart& part : parts) {
      if (is_ranked_already(part, workload)) {
        continue;
      }
      if (TotalRanking ranking = rank_part(ranked_with(part, parts, entries), entries, group_of);
          !ranking.empty()) {
        workload.rankings.push_back(std::move(ranking));
      }
    }
  }
  return workloads;
}

std::vector<std::string> describe_total_changes(const Report& report) {
  std::vector<std::string> sentences;
  if (report.comparison) {
    for (const RunComparison& run : report.comparison->runs) {
      for (const TotalChange& change : run.totals) {
        sentences.push_back(fmt::format("{}{}, against {}: {}.",
                                        total_title(run.label, change.after),
                                        report.comparison->simulated ? " (simulated)" : "",
                                        run.against, describe_total(change)));
      }
    }
  }
  return sentences;
}

std::string ranking_headline(const Report& report, const TotalRanking& ranking) {
  const EntryTotal& first = ranking.front();
  const std::string title = total_title(display_name(report.entries[first.entry]), first.total);
  std::string text = fmt::format("{}: {}.", title, describe_total(first.total));
  if (ranking.size() == 1) {
    return text + (first.why_unranked.empty() || !first.total.interference.empty()
                       ? ""
                       : fmt::format(" It is {}.", first.why_unranked));
  }
  if (!ranking[1].why_unranked.empty()) {
    return text + " No other total can be ranked against it.";
  }
  const std::optional<Interval> lead = first.total.time().interval;
  const std::optional<Interval> next = ranking[1].total.time().interval;
  const std::string second =
      with_format(report.entries[ranking[1].entry].name(), ranking[1].total, ranking);
  return text + (lead && next && lead->high < next->low
                     ? fmt::format(
                           " It is the fastest, at {} the speed of {}.",
                           format_speedup(ranking[1].total.time().ratio / first.total.time().ratio),
                           second)
                     : fmt::format(" It and {} are too close to rank.", second));
}

TextTable tabulate_ranking(const Report& report, const TotalRanking& ranking) {
  if (ranking.size() == 1) {
    return {};
  }
  TextTable table{
      {"Target", "Total time (95% interval)", "Against the fastest", "Covers", "Not ranked"}};
  const bool has_rivals = ranking[1].why_unranked.empty();
  const double fastest = ranking.front().total.time().ratio;
  for (const auto& [entry, total, why_unranked] : ranking) {
    table.push_back({with_format(display_name(report.entries[entry]), total, ranking),
                     format_total_time(total),
                     has_rivals && why_unranked.empty()
                         ? format_speedup(total.time().ratio / fastest) + " the time"
                         : "",
                     describe_covered(total.coverage), why_unranked});
  }
  return without_empty_columns(std::move(table));
}

std::vector<std::string> describe_gaps(const Report& report, const TotalRanking& ranking) {
  std::vector<std::string> lines;
  for (const EntryTotal& one : ranking) {
    for (const std::string& gap : describe_gaps(one.total.coverage)) {
      lines.push_back(report.entries[one.entry].name() + ' ' + gap);
    }
  }
  return lines;
}

}  // namespace gpuvet
