#pragma once

// Everything that a command prints at its end goes through here, so that --json, --quiet,
// --verbose, colour and GitHub's annotations work alike for all commands.

#include <functional>

#include "core/json/json_text.h"
#include "core/text/github_actions.h"
#include "results/verdict/verdict.h"

namespace gpuvet::cli {

struct CommandOutput {
  /// Printed both before and after the text, so that it is visible in a log and in a terminal.
  std::optional<Verdict> verdict;
  bool simulated = false;
  std::string text;
  std::string verbose_text;  // Replaces `text` with --verbose, unless it is empty.
  std::string quiet_text;    // All that --quiet prints, unless there is a verdict.
  /// The fields that --json prints after the verdict's. A function, because they can be many.
  std::function<Json()> json = [] { return Json::object(); };
  std::vector<Annotation> annotations;
  std::optional<ExitCode> exit_code;  // By default, the verdict's, or else 0.
  std::string error;                  // For stderr, after the rest.
};

/// Prints to stderr, unless --quiet was given.
void print_remark(const RunConfig& config, const std::string& text);

/// The fields that --json prints for a verdict.
Json verdict_json(const Verdict& verdict, bool simulated);

/// Prints the output in the form that the flags ask for, and returns its exit code.
ExitCode conclude(const RunConfig& config, const CommandOutput& output);

/// The output of a command that made `result`, which must outlive it. Its JSON is the result file.
CommandOutput output_of(const Result& result, const Verdict& verdict, std::string text);

}  // namespace gpuvet::cli
