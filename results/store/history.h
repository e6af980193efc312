#pragma once

#include "results/store/history_series.h"

namespace gpuvet {

/// A point of a series from which something is no longer as it was.
struct Step {
  std::string date;
  std::string versions;
  std::vector<std::string> stack_changes;  // Empty if the stack is that of the point before.
  std::vector<SpeedChange> speeds;
  /// Those that no single change moved by the threshold, against the level that they left.
  std::vector<SpeedChange> gradual;
  std::vector<CaseResult> newly_failing;
  std::vector<CaseResult> newly_passing;
};

struct History {
  std::string title;
  std::size_t runs = 0;
  std::vector<std::string> versions;  // Of each stack, in the order of their first runs.
  std::vector<Step> steps;
};

/// Takes time in proportion to the points and the cases.
History find_steps(const Series& series, double threshold_percent);

}  // namespace gpuvet
