#include "cli/change_reports.h"

#include <utility>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/os/environment.h"
#include "core/text/text.h"
#include "results/changes/annotations.h"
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

/// The value in a word such as "-oFILE", "-qoFILE" or "--report=FILE". It is empty if the value is
/// the next word, and nullopt if the word is not that flag.
std::optional<std::string_view> report_flag_value(std::string_view word) {
  constexpr std::string_view long_form = "--report=";
  if (word == "--report" || word.starts_with(long_form)) {
    return word.substr(std::min(word.size(), long_form.size()));
  }
  const std::size_t letter = word.find_first_not_of("qv", 1);
  const bool is_short_form = word.starts_with('-') && letter < word.size() && word[letter] == 'o';
  return is_short_form ? std::optional(word.substr(letter + 1)) : std::nullopt;
}

}  // namespace

void remove_old_reports(std::span<char*> arguments) {
  std::vector<std::string> reports;
  std::vector<std::string> others{value_of(current_environment(), "GPUVET_SHAPES")};
  bool awaits_report = false;
  for (const std::string_view word : arguments) {
    if (std::exchange(awaits_report, false)) {
      reports.emplace_back(word);
    } else if (const std::optional<std::string_view> value = report_flag_value(word)) {
      awaits_report = value->empty();
      reports.emplace_back(*value);
    } else {
      others.emplace_back(word.starts_with("--") ? word.substr(word.find('=') + 1) : word);
    }
  }
  for (const std::string& report : reports) {
    std::error_code ignored;
    if (change_format_for(report) != nullptr && fs::is_regular_file(report, ignored) &&
        !is_among(report, others) && !leads_to_result(report)) {
      fs::remove(resolved(report), ignored);
    }
  }
}

void check_reports(const RunConfig& config) {
  const std::vector<std::string> inputs =
      concat(config.arguments, std::vector<std::string>{config.shapes_file});
  for (const std::string& report : config.reports) {
    if (change_format_for(report) == nullptr) {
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
    write_file_atomically(path, change_format_for(path)(report));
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
