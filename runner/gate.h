#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/baseline_store.h"
#include "results/comparison.h"
#include "runner/request.h"

namespace gpuvet {

/// The comparison of a run with its stored baselines.
class Gate {
 public:
  /// Reads the baselines at once, so that a broken store costs no run. `configured` means that the
  /// user named the store, and so counts on every run being compared.
  Gate(const BaselineStore& store, bool configured, const Result& survey);

  /// Where a baseline's library is still installed beside the one found, makes the run use that, so
  /// that a new driver is the only change. A target's own pin stands.
  void keep_baseline_libraries(Result& survey, Timeout timeout) const;

  struct Decision {
    std::optional<Comparison> comparison;  // Nothing if there was no baseline.
    Verdict verdict;
    Conclusion conclusion;  // The verdict as a result stores it.
    std::string account;    // For a terminal: which baselines were used, and what they showed.
  };

  Decision decide(const Result& result, double threshold_percent,
                  Strictness strictness = Strictness::lenient) const;

 private:
  const Baseline* baseline_of(const Run& run) const;
  std::string account_for(const Result& result) const;

  fs::path folder_;
  bool configured_;
  std::vector<Baseline> baselines_;
  std::map<std::string, fs::path> matches_;  // By a run's label.
};

/// Compares two stored results, each a file, a folder that `gpuvet run` wrote, a baseline store, or
/// any program's Google Benchmark file. Throws UsageError, also when they have nothing in common.
Comparison compare_stored(const fs::path& old_path, const fs::path& new_path,
                          double threshold_percent);

}  // namespace gpuvet
