#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/comparison_text.h"
#include "results/compare/rounds.h"
#include "results/fleet/fleet.h"
#include "results/format/result_file.h"
#include "results/report/report.h"
#include "results/store/history_text.h"
#include "results/terminal/health_text.h"
#include "results/terminal/summary.h"
#include "results/terminal/workload_summary.h"
#include "runner/gate.h"

namespace gpuvet::cli {
namespace {

/// `use` completes "it has no test case or timing to".
void refuse_health_only(const Result& result, const std::string& path, std::string_view use) {
  if (is_health_only(result)) {
    throw UsageError(fmt::format(
        "{} is a result of `gpuvet {}`, so it has no test case or timing to {}\n"
        "Give a result of `gpuvet run`. A card's health needs no baseline: `gpuvet report` and "
        "`gpuvet history` show it.",
        path, is_burn(result) ? "burn" : "health", use));
  }
}

}  // namespace

ExitCode save_baseline(const RunConfig& config) {
  const Result result = read_result(config.arguments.front());
  refuse_health_only(result, config.arguments.front(), "save");
  if (const std::string objection = reason_not_to_save(result);
      !objection.empty() && !config.force) {
    throw UsageError(fmt::format("{} was not saved, since {}\nTo save it anyway, add --force.",
                                 config.arguments.front(), objection));
  }
  const std::vector<Baseline> saved = store_of(config, result.simulated).save(result);
  for (const Run& run : result.runs) {
    const auto baseline =
        std::ranges::find(saved, run.label, [](const Baseline& b) { return b.run().label; });
    print(
        fmt::format("{} ({}): {}\n", run.label, describe_counts(library_checks(run)),
                    baseline == saved.end() ? "not saved" : "saved as " + baseline->path.string()));
    const auto is_doubted = [](const Measurement& timing) {
      return !describe_interference(timing).empty();
    };
    if (const auto doubted = std::ranges::find_if(run.measurements, is_doubted);
        doubted != run.measurements.end()) {
      print(fmt::format("  warning: {} may be inconclusive against it, since {}\n",
                        count_of(std::ranges::count_if(run.measurements, is_doubted), "timing"),
                        describe_interference(*doubted)));
    }
  }
  return ExitCode::ok;
}

ExitCode list_baselines(const RunConfig& config) {
  const BaselineStore store = store_of(config, false);
  std::vector<Baseline> all;
  std::vector<Baseline> current;
  for (const bool simulated : {false, true}) {
    const std::vector<Baseline> own = store_of(config, simulated).list();
    append_all(all, own);
    append_all(current, current_only(own));
  }
  for (const Baseline& baseline : all) {
    const Run& run = baseline.run();
    print(fmt::format(
        "{}  {}  {}: {} on {}\n         {}\n",
        std::ranges::count(current, baseline.path, &Baseline::path) > 0 ? "current" : "earlier",
        format_date(baseline.result.context.date), run.label,
        describe_versions(run.device_stack.stack), describe_device(run.device_stack),
        baseline.path.string()));
  }
  if (all.empty()) {
    print(fmt::format("no baselines in {}; add one with `gpuvet baseline save FILE`\n",
                      store.folder().string()));
  }
  return ExitCode::ok;
}

ExitCode compare(const RunConfig& config) {
  const std::vector<Result> parts = read_compare_input(config.arguments[1]).results;
  Result result = parts.front();
  for (const Result& part : std::span(parts).subspan(1)) {
    append_all(result.runs, part.runs);
  }
  const auto [old_results, is_store] = read_compare_input(config.arguments[0], result.simulated);
  refuse_health_only(result, config.arguments[1], "compare");
  for (const Result& old_result : old_results) {
    refuse_health_only(old_result, config.arguments[0], "compare");
  }
  Comparison comparison =
      gpuvet::compare(old_results, result,
                      policy_of(config, is_store ? Reference::named_store : Reference::result));
  comparison.store = is_store ? config.arguments[0] : "";
  return conclude(
      verdict_of(result, &comparison), result.simulated,
      describe_workload(result, &comparison) + describe(comparison) + describe_sick_cards(result));
}

ExitCode history(const RunConfig& config) {
  const Archive archive = read_archive(config.arguments.front());
  std::vector<std::string> histories;
  histories.reserve(archive.series.size());
  for (const Series& series : archive.series) {
    histories.push_back(describe(find_steps(series, config.threshold_percent)));
  }
  if (std::string health = archive.health.describe(); !health.empty()) {
    histories.push_back(std::move(health));
  }
  print(join(histories, "\n"));
  if (!archive.unread.empty()) {
    throw UsageError(fmt::format("{} left out:\n{}", count_of(archive.unread.size(), "file"),
                                 join(archive.unread, "\n")));
  }
  if (histories.empty()) {
    throw UsageError(
        fmt::format("{} holds no result with a case or a timing", config.arguments.front()));
  }
  return ExitCode::ok;
}

ExitCode survey_fleet(const RunConfig& config) {
  const fleet::Fleet found =
      fleet::examine(config.arguments.front(), config.roster, config.threshold_percent);
  const Verdict verdict = verdict_of(found);
  if (!config.json) {
    return conclude(verdict, found.simulated, describe(found));
  }
  print(serialise(found));
  return verdict.code;
}

ExitCode report(const RunConfig& config) {
  const ReportFormat format = format_for(config.out);
  Report made(read_for_report({config.arguments.begin(), config.arguments.end()}), config.against,
              config.prices);
  made.title = config.title;
  made.is_for_comparing = true;
  write_file_atomically(config.out, format(made));
  print(fmt::format("{}\nreport: {}\n", describe(made.verdict, made.is_simulated()),
                    fs::absolute(config.out).string()));
  return ExitCode::ok;
}

}  // namespace gpuvet::cli
