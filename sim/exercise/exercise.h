#pragma once

#include "core/enum_names.h"
#include "sim/exercise/rehearsal.h"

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

struct TrialResult {
  Trial trial;
  std::string replay;              // A shell command.
  std::optional<int> exit_status;  // As a shell gives it. Nothing after a hang.
  std::vector<Finding> findings;   // Without those that the healthy stack shows already.
  std::string output;              // The end of it.

  bool failed() const;
};

struct StackResult {
  std::string scenario;
  Words libraries;
  Words calls;
  Words unsimulated_calls;
  std::size_t symbols_left_out = 0;
  std::vector<TrialResult> trials;  // The healthy one comes first.
};

struct Exercise {
  Words program;
  std::vector<StackResult> stacks;
  Words gaps;  // Each says why the program was not exercised, or only in part.

  /// A finding wins over a gap, since the finding may be its cause.
  ExitCode exit_code() const;
};

struct ExerciseSettings {
  Words program;
  Words scenarios;
  std::optional<Seconds> deadline;
  int jobs = 1;
};

/// Throws as run_trials does.
Exercise exercise(const ExerciseSettings& settings);

}  // namespace gpuvet::sim
