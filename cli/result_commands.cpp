#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "cli/change_reports.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "core/lists.h"
#include "core/text/text.h"
#include "results/changes/annotations.h"
#include "results/compare/comparison_text.h"
#include "results/fleet/fleet.h"
#include "results/format/result_file.h"
#include "results/report/report.h"
#include "results/sequences.h"
#include "results/store/history_text.h"
#include "results/store/version_tables.h"
#include "results/terminal/health_text.h"
#include "results/terminal/summary.h"
#include "results/terminal/workload_summary.h"
#include "runner/gate.h"

namespace gpuvet::cli {

void refuse_health_only(const Result& result, const std::string& path, std::string_view use) {
  if (is_health_only(result)) {
    throw UsageError(fmt::format(
        "{} is a result of `gpuvet {}`, so it has no test case or timing to {}\n"
        "Give a result of `gpuvet run`. A card's health needs no baseline: `gpuvet report` and "
        "`gpuvet history` show it.",
        path, is_burn(result) ? "burn" : "health", use));
  }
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
  for (RunComparison& run : comparison.runs) {  // Each part has its own date and host.
    for (const Result& part : parts) {
      if (std::ranges::count(part.runs, run.label, &Run::label) > 0) {
        run.after.date = part.context.date;
        run.after.host = part.context.host_name;
      }
    }
  }
  comparison.store = is_store ? config.arguments[0] : "";
  ChangeReport changes = new_change_report(config, "gpuvet compare",
                                           verdict_of(result, &comparison), result.simulated);
  add_comparison(comparison, changes);
  add_new_result(result, changes);
  return conclude(config, write_reports(config, changes,
                                        describe_workload(result, &comparison) +
                                            describe(comparison) + describe_sick_cards(result)));
}

ExitCode history(const RunConfig& config) {
  const Archive archive = read_archive(config.arguments.front());
  const std::vector<History> histories = transformed(archive.series, [&](const Series& series) {
    return find_steps(series, config.threshold_percent);
  });
  const ChangeReport changes = history_report(config, archive, histories);
  std::vector<std::string> parts = transformed(histories, [](const History& one) {
    return describe(one) + '\n' + describe_by_version(one);
  });
  if (!changes.card_health.empty()) {
    parts.push_back(changes.card_health);
  }
  if (parts.empty() && archive.unread.empty()) {
    throw UsageError(
        fmt::format("{} holds no result with a case or a timing", config.arguments.front()));
  }
  CommandOutput output = write_reports(config, changes, join(parts, "\n"));
  if (!archive.unread.empty()) {
    output.exit_code = ExitCode::usage;
    output.error = fmt::format("{} left out:\n{}", count_of(archive.unread.size(), "file"),
                               join(archive.unread, "\n"));
  }
  return conclude(config, output);
}

ExitCode survey_fleet(const RunConfig& config) {
  const fleet::Fleet found =
      fleet::examine(config.arguments.front(), config.roster, config.threshold_percent);
  return conclude(config, {.verdict = verdict_of(found),
                           .simulated = found.simulated,
                           .text = describe(found, config.verbose),
                           .json = [&] { return parse_json(serialise(found)); },
                           .annotations = annotations_of(found)});
}

ExitCode announce_report(const RunConfig& config, const Report& made) {
  const std::string path = fs::absolute(config.out);
  const std::string headline = describe(made.verdict, made.is_simulated()) + '\n';
  std::string sources;
  for (std::size_t i = 0; config.verbose && i < made.results.size(); ++i) {
    const Result& result = made.results[i];
    sources +=
        fmt::format("  {} on {}: {}\n", format_date(result.context.date), result.context.host_name,
                    describe(stored_verdict(result), result.simulated));
  }
  // Writing the report succeeded, whatever its verdict is.
  return conclude(config, {.text = fmt::format("{}{}report: {}\n", headline, sources, path),
                           .quiet_text = headline,
                           .json = [&] {
                             Json json = verdict_json(made.verdict, made.is_simulated());
                             json["report"] = path;
                             return json;
                           }});
}

ExitCode report(const RunConfig& config) {
  const ReportFormat format = format_for(config.out);
  std::optional<Report> made;
  try {
    made.emplace(read_for_report({config.arguments.begin(), config.arguments.end()}),
                 config.against, config.prices);
  } catch (const UsageError&) {
    // Monitoring sees the file and not the exit code, so it would go on showing an earlier PASS.
    if (format == prometheus_report) {
      write_file_atomically(config.out, prometheus_without_results(config.title));
    }
    throw;
  }
  made->title = config.title;
  made->is_for_comparing = true;
  write_file_atomically(config.out, format(*made));
  return announce_report(config, *made);
}

}  // namespace gpuvet::cli
