#pragma once

#include "core/enum_names.h"
#include "sim/exercise/healthy_run.h"
#include "sim/exercise/ignored_calls.h"

namespace gpuvet::sim {

struct Finding {
  enum class Kind { crash, hang, misuse, leak };

  Kind kind = Kind::crash;
  std::string detail;

  bool is_advisory() const { return kind == Kind::leak; }
  bool operator==(const Finding&) const = default;
};

constexpr EnumNames<Finding::Kind, 4> names_of(Finding::Kind /*tag*/) {
  using enum Finding::Kind;
  return {{{crash, "crash"}, {hang, "hang"}, {misuse, "misuse"}, {leak, "leak"}}};
}

struct RunResult {
  FaultRun run;
  std::string replay;              // A shell command.
  std::optional<int> exit_status;  // As a shell reports it; absent after a hang.
  std::vector<Finding> findings;   // Excludes those already found on the healthy stack.
  std::string output;              // The tail of stdout and stderr.
  /// Not a finding: a program that handles a failure silently looks the same from outside.
  std::optional<IgnoredCall> ignored;

  bool failed() const;
};

struct StackResult {
  std::string scenario;
  Strings libraries;
  Strings calls;
  Strings unsimulated_calls;
  std::size_t symbols_left_out = 0;
  bool ignored_calls_checked = false;  // False unless the healthy run succeeds and repeats.
  std::vector<RunResult> runs;         // The healthy run comes first.
};

struct ExerciseReport {
  Strings program;
  std::vector<StackResult> stacks;
  Strings gaps;  // The reasons why the program was not fully exercised.

  /// A finding takes precedence over a gap, because the finding may have caused the gap.
  ExitCode exit_code() const;
};

struct ExerciseSettings {
  Strings program;
  Strings scenarios;
  std::optional<Seconds> timeout;
  int jobs = 1;
  bool quiet = false;
};

/// Throws the same errors as execute_runs.
ExerciseReport exercise(const ExerciseSettings& settings);

}  // namespace gpuvet::sim
