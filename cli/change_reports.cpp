#include "cli/change_reports.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/changes/annotations.h"
#include "results/changes/change_file.h"
#include "results/sequences.h"

namespace gpuvet::cli {
namespace {

bool is_among(const fs::path& report, const std::vector<std::string>& paths) {
  return std::ranges::any_of(paths, [&](const std::string& path) {
    return !path.empty() && (is_same_file(report, path) ||
                             resolved(fs::absolute(report)) == resolved(fs::absolute(path)));
  });
}

/// A folder that is given as an input stands for its .json files, and a link may lead to one.
bool leads_to_result(const fs::path& report) {
  return to_lower(resolved(report).extension().string()) == ".json";
}

}  // namespace

void empty_old_reports(const std::vector<std::string>& reports) {
  for (const std::string& report : reports) {
    if (is_change_report(report)) {
      write_file_atomically(report, "");
    }
  }
}

void check_reports(const RunConfig& config) {
  const std::vector<std::string> inputs =
      concat(config.arguments, std::vector<std::string>{config.shapes_file});
  for (const std::string& report : config.reports) {
    if (!has_change_format(report)) {
      throw UsageError(fmt::format(
          "the report's name must end in .html, .md, .csv or .xml, and {} does not", report));
    }
    if (is_among(report, inputs) || leads_to_result(report)) {
      throw UsageError(fmt::format("{} is an input; give another file for -o", report));
    }
    if (is_among(report, {config.out})) {
      throw UsageError(fmt::format("{} is given for both -o and --out", report));
    }
    check_writable(report);
  }
}

CommandOutput write_reports(const RunConfig& config, const ChangeReport& report,
                            const std::string& text) {
  std::vector<std::string> paths;
  for (const std::string& path : config.reports) {
    write_change_report(path, report);
    paths.push_back(fs::absolute(path));
  }
  const std::string files = paths.empty() ? "" : '\n' + format_each("report: {}\n", paths);
  return {.verdict = report.verdict,
          .simulated = report.simulated && report.verdict,
          .text = text + files,
          .verbose_text = config.verbose ? text_changes(report) + files : "",
          .quiet_text = report.headline + '\n',
          .json = [&report] { return json_changes(report); },
          .annotations = annotations_of(report)};
}

}  // namespace gpuvet::cli
