#include "results/report/report.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text.h"
#include "results/result_folder.h"

namespace gpuvet {
namespace {

/// A run's comparison with its baselines can be known only from what it concluded.
Verdict stored_verdict(const Result& result) {
  const Conclusion& conclusion = result.conclusion;
  return conclusion.exit_code != 0
             ? Verdict{static_cast<ExitCode>(conclusion.exit_code), conclusion.reason}
             : verdict_of(result);
}

bool is_current(const Result& result, const Lineup& lineup) {
  return result.runs.empty() || std::ranges::any_of(lineup.contenders, [&](const Contender& one) {
           return std::ranges::count(one.sources, &result, &RunOfResult::result) > 0;
         });
}

/// Where all is well, it counts the known failures of them all.
Verdict overall(const std::vector<Verdict>& verdicts, const Lineup& lineup) {
  Verdict all;
  std::vector<std::string> reasons;
  for (const Verdict& verdict : verdicts) {
    if (verdict.code != ExitCode::ok) {
      all.code = graver(all.code, verdict.code);
      append_new(reasons, verdict.reason);
    }
  }
  std::size_t known = 0;
  for (const Contender& contender : lineup.contenders) {
    known += count(contender.run.cases, Outcome::known);
  }
  all.reason = reasons.empty() ? clean_reason(known) : join(reasons, "; ");
  return all;
}

}  // namespace

Report::Report(std::vector<Result> all_results, const std::string& against)
    : results(std::move(all_results)),
      lineup(line_up(results)),
      contests(hold_contests(lineup.contenders,
                             against.empty() ? 0 : find_contender(lineup.contenders, against))) {
  std::vector<Verdict> verdicts;
  for (const Result& result : results) {
    if (is_current(result, lineup)) {
      verdicts.push_back(stored_verdict(result));
      for (const UnusableTarget& target : result.unusable) {
        append_new(unusable, target);
      }
    }
  }
  verdict = overall(verdicts, lineup);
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
  read_results_ahead(files, parse_result,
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
