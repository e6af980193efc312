#include <cstdio>
#include <cstdlib>

#include <fmt/format.h>

#include "core/text/text.h"
#include "sim/exercise/formats.h"

namespace gpuvet::sim {
namespace {

constexpr const char* help =
    R"(Run a program under each fault of a simulated GPU stack that can touch it.

Usage: gpuvet exercise [OPTION...] -- PROGRAM [ARGUMENT...]

  --vendor nvidia|amd  only that vendor's stack; by default each that the program uses
  --scenario SCENARIO  the healthy stack to start from; by default the release that suits it
  --timeout SECONDS    when a run counts as hung; by default 10 times the healthy one, at least 5
  --jobs N             runs at a time, if the program bears that; 1 by default
  --json               print JSON
  --junit FILE         also write JUnit
  -h, --help           print this help

A crash, a hang or misuse of the libraries is a finding, and exits 1. An error exit is not.
A program that does not succeed on the healthy stack, or does not use it, exits 3.

Example: gpuvet exercise -- ./my-server --list-gpus
)";

constexpr int max_jobs = 256;
constexpr double max_timeout_seconds = 86'400;

struct Options {
  ExerciseSettings settings;
  bool helps = false;
  bool prints_json = false;
  std::optional<fs::path> junit_file;
};

Vendor read_vendor(const std::string& word) {
  if (word != "nvidia" && word != "amd") {
    throw UsageError("unknown vendor '" + word + "': give nvidia or amd");
  }
  return parse_enum<Vendor>(word, "vendor");
}

Seconds read_timeout(const std::string& word) {
  char* end = nullptr;
  const double seconds = std::strtod(word.c_str(), &end);
  if (*end == '\0' && seconds > 0 && seconds <= max_timeout_seconds) {
    return Seconds(seconds);
  }
  throw UsageError(fmt::format("bad --timeout '{}': give seconds, over 0 and up to {}", word,
                               max_timeout_seconds));
}

int read_jobs(const std::string& word) {
  const std::int64_t jobs = parse_integer(word).value_or(0);
  if (jobs < 1 || jobs > max_jobs) {
    throw UsageError(
        fmt::format("bad --jobs '{}': give a whole number from 1 to {}", word, max_jobs));
  }
  return static_cast<int>(jobs);
}

Options read_options(const Words& words) {
  using Word = const std::string&;
  Options options;
  ExerciseSettings& settings = options.settings;
  std::optional<Vendor> vendor;
  const CommandLine line = read_command_line(
      words, {{"help", false, [&](Word) { options.helps = true; }},
              {"vendor", true, [&](Word word) { vendor = read_vendor(word); }},
              {"scenario", true, [&](Word word) { settings.scenarios = {word}; }},
              {"timeout", true, [&](Word word) { settings.deadline = read_timeout(word); }},
              {"jobs", true, [&](Word word) { settings.jobs = read_jobs(word); }},
              {"json", false, [&](Word) { options.prints_json = true; }},
              {"junit", true, [&](Word word) { options.junit_file = word; }}});
  if (options.helps) {
    return options;
  }
  if (!line.operands.empty()) {
    throw UsageError("expected -- before '" + line.operands.front() + "'");
  }
  if (line.program.empty()) {
    throw UsageError("no program given");
  }
  if (vendor && !settings.scenarios.empty()) {
    throw UsageError("give --vendor or --scenario, not both");
  }
  settings.program = line.program;
  if (settings.scenarios.empty()) {
    settings.scenarios = healthy_scenarios(vendor);
  }
  return options;
}

ExitCode run(const Words& words) {
  Options options;
  try {
    options = read_options(words);
  } catch (const UsageError& mistake) {
    throw UsageError(std::string(mistake.what()) +
                     "; use gpuvet exercise -- PROGRAM..., or --help");
  }
  if (options.helps) {
    std::fputs(help, stdout);
    return ExitCode::ok;
  }
  if (options.junit_file) {
    check_writable(*options.junit_file);
  }
  const Exercise result = exercise(options.settings);
  std::fputs((options.prints_json ? as_json(result) : as_text(result)).c_str(), stdout);
  if (options.junit_file) {
    write_file_atomically(*options.junit_file, as_junit(result));
  }
  return result.exit_code();
}

}  // namespace
}  // namespace gpuvet::sim

int main(int argc, char** argv) {
  return gpuvet::run_main("gpuvet exercise",
                          [&] { return gpuvet::sim::run({argv + 1, argv + argc}); });
}
