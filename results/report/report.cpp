#include "results/report/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/compare/hardware.h"
#include "results/compare/pairing.h"
#include "results/format/result_folder.h"
#include "results/verdict/comparison_objections.h"
#include "results/verdict/coverage.h"

namespace gpuvet {
namespace {

bool is_current(const Result& result, const Lineup& lineup) {
  return result.runs.empty() || std::ranges::any_of(lineup.contenders, [&](const ReportEntry& one) {
           return std::ranges::count(one.sources, &result, &RunOfResult::result) > 0;
         });
}

/// True if `older` is what `newer` would be compared with to find a regression: the same library,
/// in any version, on the same card or machine.
bool precedes(const RunOfResult& older, const RunOfResult& newer, bool is_one_machine) {
  const Run& was = *older.run;
  const Run& now = *newer.run;
  const auto library = [](const Run& run) {
    return run.device_stack.stack.libraries.empty() ? ""
                                                    : run.device_stack.stack.libraries.front().name;
  };
  return older.result->context.date < newer.result->context.date &&
         older.result->simulated == newer.result->simulated &&
         older.result->settings.sweep == newer.result->settings.sweep &&
         was.target.name == now.target.name && library(was) == library(now) &&
         (is_same_card(was, now) ||
          (is_same_hardware(was, now) &&
           was.device_stack.device.index == now.device_stack.device.index &&
           (is_one_machine || older.result->context.host_name == newer.result->context.host_name)));
}

std::vector<RunOfResult> runs_newest_first(const std::vector<Result>& results) {
  std::vector<RunOfResult> runs;
  for (const Result& result : results) {
    for (const Run& run : result.runs) {
      runs.push_back({&result, &run});
    }
  }
  std::ranges::stable_sort(runs, std::greater{},
                           [](const RunOfResult& run) { return run.result->context.date; });
  return runs;
}

/// Compares the latest run of each library and device with the one before it, as `compare` would.
std::optional<Comparison> compare_with_earlier(const std::vector<Result>& results) {
  const std::vector<RunOfResult> runs = runs_newest_first(results);
  const bool is_pair = results.size() == 2;  // Taken for one machine, whatever its host names.
  Comparison all{{.reference = Reference::overlap}};
  for (const Result& result : results) {
    std::vector<RunOfResult> pairs;
    std::vector<const Result*> earlier;
    for (const Run& run : result.runs) {
      const RunOfResult own{&result, &run};
      const auto is_later = [&](const RunOfResult& other) { return precedes(own, other, is_pair); };
      const auto old =
          std::ranges::find_if(runs, [&](auto& one) { return precedes(one, own, is_pair); });
      const bool is_paired = old != runs.end() && std::ranges::none_of(runs, is_later);
      pairs.push_back(is_paired ? *old : RunOfResult{});
      if (is_paired) {
        append_new(earlier, old->result);
      }
    }
    // A machine that fell back to its CPU has no run to pair, but says what it could not load.
    for (const Result& other : results) {
      if (is_pair && !result.unusable.empty() && other.simulated == result.simulated &&
          other.context.host_name == result.context.host_name &&
          other.context.date < result.context.date) {
        append_new(earlier, &other);
      }
    }
    const Comparison one = compare_pairs(pairs, earlier, result, all.policy);
    all.simulated = all.simulated || one.simulated;
    append_all(all.runs, one.runs);
    append_all(all.lost_runs, one.lost_runs);
  }
  return all.runs.empty() && all.lost_runs.empty() ? std::nullopt : std::optional(std::move(all));
}

}  // namespace

Report::Report(std::vector<Result> all_results, const std::string& against)
    : results(std::move(all_results)),
      lineup(line_up(results)),
      contests(hold_contests(lineup.contenders,
                             against.empty() ? 0 : find_contender(lineup.contenders, against))) {
  comparison = compare_with_earlier(results);
  std::vector<Objection> objections =
      comparison ? objections_to(*comparison) : std::vector<Objection>{};
  for (const Result& result : results) {
    if (is_current(result, lineup)) {
      append_all(objections, stored_verdict(result).objections);
      for (const UnusableTarget& target : result.unusable) {
        append_new(unusable, target);
      }
    }
  }
  std::vector<Run> runs;
  std::ranges::transform(lineup.contenders, std::back_inserter(runs), &ReportEntry::run);
  verdict = results.size() == 1
                ? stored_verdict(results.front())
                : decide(std::move(objections),
                         describe_coverage(runs, comparison ? &*comparison : nullptr));
}

bool Report::is_simulated() const {
  return std::ranges::any_of(results, &Result::simulated);
}

std::vector<Result> read_for_report(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored) || fs::exists(path / result_file_name, ignored)) {
      files.push_back(path);
    } else if (const std::vector<fs::path> below = json_files_below(path); !below.empty()) {
      append_all(files, below);
    } else {
      throw UsageError(fmt::format("{} holds no .json file", path.string()));
    }
  }
  std::vector<Result> results;
  read_results_ahead(files, ResultDetail::full,
                     [&](std::future<Result>& result) { results.push_back(result.get()); });
  return results;
}

ReportFormat format_for(const fs::path& file) {
  static const std::map<std::string, ReportFormat> formats{{".html", html_report},
                                                           {".htm", html_report},
                                                           {".md", markdown_report},
                                                           {".csv", csv_report},
                                                           {".xml", junit_report}};
  const auto format = formats.find(to_lower(file.extension().string()));
  if (format == formats.end()) {
    throw UsageError(fmt::format(
        "the report's name must end in .html, .md, .csv or .xml, and {} does not", file.string()));
  }
  return format->second;
}

}  // namespace gpuvet
