#pragma once

#include <map>
#include <optional>

#include "results/compare/comparison.h"
#include "results/store/baseline_store.h"

namespace gpuvet {

/// The comparison of a run with its stored baselines.
class Gate {
 public:
  /// Reads the baselines that it needs at once, so that a broken one costs no run.
  Gate(const BaselineStore& store, const GatePolicy& policy, const Result& survey);

  /// Null if the run has none.
  const Baseline* baseline_of(const Run& run) const;

  /// The ids of the run's timings for which more rounds could change the verdict.
  std::vector<std::string> unclear_timings(const Result& result, const Run& run) const;

  Comparison compare(const Result& result) const;

  /// The files of the baselines that runs are compared with.
  std::vector<std::string> paths() const;

  /// For a terminal: a line for each run's baseline.
  std::string describe_choices(const Result& result) const;

 private:
  fs::path folder_;
  GatePolicy policy_;
  std::map<std::string, Baseline> baselines_;  // By a run's label.
  std::vector<Baseline> outlines_;             // Of the other runs that were saved with those.
};

/// The results at a path: a file, a folder that `gpuvet run` wrote, the current baselines of a
/// store, or any program's Google Benchmark file.
struct StoredSide {
  std::vector<Result> results;
  bool is_store = false;
};

/// Of a store, it takes the simulated baselines if `simulated`, or if it has no others. Throws
/// UsageError.
StoredSide read_side(const fs::path& path, bool simulated = false);

}  // namespace gpuvet
