#pragma once

#include "results/store/history_series.h"

namespace gpuvet {

/// A point in a series at which a timing or an outcome changed.
struct Step {
  std::string date;
  std::string versions;
  std::vector<std::string> stack_changes;  // Empty if the stack is that of the point before.
  std::vector<SpeedChange> speeds;
  /// Timings that passed the threshold through several small changes, relative to their last step.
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

/// The running time is proportional to the number of points times the number of cases.
History find_steps(const Series& series, double threshold_percent);

}  // namespace gpuvet
