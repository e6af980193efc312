// Users' alerts and dashboards match the names of these gauges and labels: never rename one.

#include <algorithm>

#include "results/compare/rounds.h"
#include "results/health/tested_cards.h"
#include "results/report/prometheus/health_gauges.h"
#include "results/report/report.h"
#include "results/sequences.h"

namespace gpuvet {
namespace prometheus {
namespace {

Labels host_labels(const Result& result, bool simulated) {
  return {{"host", result.context.host_name}, {"simulated", fmt::to_string(simulated)}};
}

const RunOfResult& latest_source(const ReportEntry& entry) {
  return *std::ranges::max_element(entry.sources, {},
                                   [](const RunOfResult& one) { return one.result->context.date; });
}

/// These leave out the versions and the entry's name, so that a series outlives an upgrade.
Labels run_labels(const ReportEntry& entry) {
  const auto& [result, run] = latest_source(entry);
  return with(host_labels(*result, entry.is_simulated()),
              {{"target", to_string(run->target)},
               {"run", run->label},
               {"device", std::to_string(run->device().index)},
               {"model", run->device().name},
               {"uuid", run->device().uuid}});
}

void add_verdict(Exposition& out, const Verdict& verdict, bool simulated) {
  const Labels labels{{"simulated", fmt::to_string(simulated)}};
  for (const auto& [code, word] : {std::pair{ExitCode::ok, "PASS"},
                                   {ExitCode::finding, "FAIL"},
                                   {ExitCode::unavailable, "UNAVAILABLE"},
                                   {ExitCode::incomplete, "INCOMPLETE"}}) {
    out.add("verdict", "1 for the verdict on all the results, and 0 for the other verdicts.",
            with(labels, {{"verdict", word}}), verdict.code == code);
  }
  for (const auto& [cause, name] : names_of(Cause{})) {
    out.add("verdict_cause", "1 if this is a reason why the verdict is not PASS.",
            with(labels, {{"cause", std::string(name)}}), verdict.has(cause));
  }
}

/// A host with no usable library has no entry, but must still show up.
void add_hosts(Exposition& out, const Report& report) {
  auto newest_first = transformed(report.results, [](const Result& one) { return &one; });
  std::ranges::stable_sort(newest_first, std::greater{},
                           [](const Result* one) { return one->context.date; });
  for (const Result* result : newest_first) {
    const Labels host = host_labels(*result, result->simulated);
    out.add("last_run_timestamp_seconds", "When the host's latest result was started.", host,
            unix_time(result->context.date));
    for (const UnusableTarget& target : result->unusable) {
      out.add("target_unusable", "For a target that could not run, 1 if that affects the verdict.",
              with(host, {{"target", to_string(target.target)}, {"code", target.diagnostic.code}}),
              target.affects_verdict());
    }
  }
}

void add_versions(Exposition& out, const Labels& labels, const ReportEntry& entry) {
  const Result& result = *latest_source(entry).result;
  const auto& [device, stack] = entry.run.device_stack;
  out.add("run_timestamp_seconds", "When the latest result of this target and device was started.",
          labels, unix_time(result.context.date));
  out.add("run_info", "Always 1. The labels describe the device and the software.",
          with(labels, {{"kind", std::string(name_of(device.kind))},
                        {"architecture", device.architecture},
                        {"pci_address", device.pci_address},
                        {"kernel_driver", stack.kernel_driver},
                        {"kernel", result.kernel},
                        {"gpuvet_version", result.version}}),
          1);
  for (const LibraryInfo& library : stack.libraries) {
    out.add("library_info", "Always 1. The labels give a library and its version.",
            with(labels, {{"library", library.name}, {"version", library.version}}), 1);
  }
  if (const std::optional<std::int64_t> limit = entry.run.setup.power_limit_milliwatts) {
    out.add("power_limit_watts", "The card's power limit.", labels,
            static_cast<double>(*limit) / 1000);
  }
}

void add_check_counts(Exposition& out, const Labels& labels, const char* stage,
                      std::vector<CaseResult> checks) {
  std::erase_if(checks, [](const CaseResult& check) { return !check.is_applicable(); });
  if (checks.empty()) {
    return;
  }
  for (const auto& [outcome, name] : names_of(Outcome{})) {
    out.add("checks", "The number of checks of a stage that had this outcome.",
            with(labels, {{"stage", stage}, {"outcome", std::string(name)}}),
            static_cast<double>(count(checks, outcome)));
  }
}

void add_checks(Exposition& out, const Labels& labels, const Run& run) {
  std::vector<CaseResult> cases = run.cases;
  std::erase_if(cases, [](const CaseResult& check) { return is_health_id(check.id); });
  add_check_counts(out, labels, "conformance", std::move(cases));
  add_check_counts(out, labels, "benchmark", transformed(run.measurements, &Measurement::check));
  add_check_counts(out, labels, "health", health_checks_of(run));
}

void add_timings(Exposition& out, const Labels& run, const ReportEntry& entry) {
  const std::vector<Metric> metrics = metrics_for(metric_output::prometheus);
  for (const Measurement& timing : entry.run.measurements) {
    if (timing.samples.empty()) {
      continue;
    }
    const Labels labels = with(run, {{"benchmark", timing.check.id},
                                     {"dtype", timing.dtype},
                                     {"cache", timing.cache_mode},
                                     {"method", timing.method}});
    for (const Metric& metric : metrics) {
      if (const std::optional<double> value = entry.value_of(metric, timing)) {
        out.add(std::string("benchmark_") + metric.gauge.name, metric.gauge.help, labels,
                *value * metric.gauge.unit);
      }
    }
    out.add("benchmark_rankable",
            "0 if the device was busy or throttled, or a wrong result disqualifies the target.",
            labels, is_usable(timing) && entry.disqualifying_finding(timing.dtype) == nullptr);
  }
}

void add_totals(Exposition& out, const Report& report,
                const std::map<std::size_t, Labels>& labels_of_entry) {
  for (const ReportedWorkload& workload : report.workloads) {
    for (const TotalRanking& ranking : workload.rankings) {
      for (const EntryTotal& one : ranking) {
        if (!labels_of_entry.contains(one.entry)) {
          continue;
        }
        const Labels labels =
            with(labels_of_entry.at(one.entry),
                 {{"workload", workload.result->settings.shapes_file}, {"part", one.total.part}});
        out.add("workload_duration_seconds", "The total time of a workload's timed GEMMs.", labels,
                one.total.time().ratio / 1e9);
        out.add("workload_covered_ratio", "The share of a workload's FLOPs that was timed.", labels,
                one.total.coverage.flops_share());
      }
    }
  }
}

/// The labels of each entry to export, by its index. Of the entries with equal labels, such as one
/// card before and after an upgrade, only the latest is exported.
std::map<std::size_t, Labels> current_entries(const Report& report) {
  const auto date_of = [&](std::size_t index) {
    return latest_source(report.entries[index]).result->context.date;
  };
  std::map<Labels, std::size_t> latest;
  for (std::size_t i = 0; i < report.entries.size(); ++i) {
    std::size_t& kept = latest.try_emplace(run_labels(report.entries[i]), i).first->second;
    kept = date_of(kept) <= date_of(i) ? i : kept;
  }
  std::map<std::size_t, Labels> labels_of_entry;
  for (const auto& [labels, index] : latest) {
    labels_of_entry[index] = labels;
  }
  return labels_of_entry;
}

}  // namespace
}  // namespace prometheus

std::string prometheus_report(const Report& report) {
  using namespace prometheus;
  Exposition out(Labels{{"report", report.title}});
  add_verdict(out, report.verdict, report.is_simulated());
  add_hosts(out, report);
  const std::map<std::size_t, Labels> labels_of_entry = current_entries(report);
  for (const auto& [index, labels] : labels_of_entry) {
    const ReportEntry& entry = report.entries[index];
    add_versions(out, labels, entry);
    add_checks(out, labels, entry.run);
    add_health(out, labels, entry);
    add_timings(out, labels, entry);
  }
  add_totals(out, report, labels_of_entry);
  return out.text();
}

std::string prometheus_without_results(const std::string& title) {
  prometheus::Exposition out(prometheus::Labels{{"report", title}});
  prometheus::add_verdict(out, {.code = ExitCode::incomplete}, false);
  return out.text();
}

}  // namespace gpuvet
