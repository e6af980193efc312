#include <cstdio>

#include <fmt/format.h>

#include "core/text/github_actions.h"
#include "core/text/text.h"
#include "sim/exercise/formats.h"
#include "sim/programs/commands.h"

namespace gpuvet::sim {
namespace {

constexpr int max_jobs = 256;
constexpr double max_timeout_seconds = 86'400;

struct ExerciseOptions {
  ExerciseSettings settings;
  std::optional<Vendor> vendor;
  bool json = false;
  bool verbose = false;
  std::optional<fs::path> junit_file;
};

Vendor parse_vendor(const std::string& text) {
  if (text != "nvidia" && text != "amd") {
    throw UsageError("unknown vendor '" + text + "': give nvidia or amd");
  }
  return parse_enum<Vendor>(text, "vendor");
}

Seconds parse_timeout(const std::string& text) {
  const double seconds = parse_number(text).value_or(0);
  if (seconds <= 0 || seconds > max_timeout_seconds) {
    throw UsageError(fmt::format("bad --timeout '{}': give seconds, over 0 and up to {}", text,
                                 max_timeout_seconds));
  }
  return Seconds(seconds);
}

int parse_jobs(const std::string& text) {
  const std::int64_t jobs = parse_integer(text).value_or(0);
  if (jobs < 1 || jobs > max_jobs) {
    throw UsageError(
        fmt::format("bad --jobs '{}': give a whole number from 1 to {}", text, max_jobs));
  }
  return static_cast<int>(jobs);
}

CommandSyntax exercise_syntax(ExerciseOptions& options) {
  using Value = const std::string&;
  ExerciseSettings& settings = options.settings;
  const FlagGroup stack{"Simulated stack (give one at most)",
                        {{"--vendor", "nvidia|amd",
                          "Use only this vendor's stack (default: each that the program uses)",
                          [&](Value value) { options.vendor = parse_vendor(value); }},
                         {"--scenario", "SCENARIO",
                          "Start from this healthy stack (default: the CUDA or ROCm release\nin "
                          "which the program calls the most functions)",
                          [&](Value value) { settings.scenarios = {value}; }}}};
  const FlagGroup runs{"Runs",
                       {{"--timeout", "SECONDS",
                         "Time limit per run (default: 10 times the healthy run, at least 5)",
                         [&](Value value) { settings.timeout = parse_timeout(value); }},
                        {"--jobs", "N", "Run up to N copies of the program at once (default: 1)",
                         [&](Value value) { settings.jobs = parse_jobs(value); }}}};
  const FlagGroup output{
      "Output",
      {{"--json", nullptr, "Print JSON instead of text", [&](Value) { options.json = true; }},
       {"-q,--quiet", nullptr, "Print only the last line, and no progress",
        [&](Value) { settings.quiet = true; }},
       {"-v,--verbose", nullptr, "Also list every run, with its exit status",
        [&](Value) { options.verbose = true; }},
       {"--junit", "FILE", "Also write a JUnit report",
        [&](Value value) { options.junit_file = value; }}}};
  return {
      "Test a program's error handling: run it under each simulated fault that can affect it.",
      "gpuvet exercise [OPTION...] -- PROGRAM [ARGUMENT...]",
      {stack, runs, output},
      R"(Exits 1 if the program crashes, hangs or misuses a library. A clean error exit is not a finding.
Failed calls that the program ignored are listed, but do not affect the exit code.
Exits 3 if the program fails on the healthy stack, or does not use it.

Example:
  gpuvet exercise -- ./my-server --list-gpus)"};
}

/// Returns the help text if --help was given, and otherwise an empty string.
std::string parse_exercise_options(const Strings& arguments, ExerciseOptions& options) {
  const CommandLine line = parse_command_line(arguments, exercise_syntax(options));
  if (!line.operands.empty()) {
    throw UsageError("expected -- before '" + line.operands.front() + "'");
  }
  if (line.program.empty() && line.help.empty()) {
    throw UsageError("no program given");
  }
  if (options.settings.quiet && options.verbose) {
    throw UsageError("give --quiet or --verbose, not both");
  }
  if (options.settings.scenarios.empty()) {
    options.settings.scenarios = healthy_scenarios(options.vendor);
  } else if (options.vendor && line.help.empty()) {
    throw UsageError("give --vendor or --scenario, not both");
  }
  options.settings.program = line.program;
  return line.help;
}

}  // namespace

ExitCode exercise_command(const Strings& arguments) {
  ExerciseOptions options;
  try {
    if (const std::string help = parse_exercise_options(arguments, options); !help.empty()) {
      std::fputs(help.c_str(), stdout);
      return ExitCode::ok;
    }
  } catch (const UsageError& error) {
    throw UsageError(std::string(error.what()) + "; use gpuvet exercise -- PROGRAM..., or --help");
  }
  if (options.junit_file) {
    check_writable(*options.junit_file);
  }
  const ExerciseReport report = exercise(options.settings);
  const TextDetail detail = options.settings.quiet ? TextDetail::verdict
                            : options.verbose      ? TextDetail::every_run
                                                   : TextDetail::findings;
  std::fputs((options.json ? json_for_log(as_json(report)) : as_text(report, detail)).c_str(),
             stdout);
  if (options.junit_file) {
    write_file_atomically(*options.junit_file, as_junit(report));
  }
  return report.exit_code();
}

}  // namespace gpuvet::sim
