#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/os/files.h"
#include "model/result/result.h"

namespace gpuvet {

struct Baseline {
  fs::path path;
  Result result;  // With exactly one run. An outline has no cases and no measurements.

  const Run& run() const { return result.runs.front(); }
};

/// A folder of results that is suitable for git: DEVICE/TARGET/VERSIONS/TIME-SAVED.json. Files are
/// only ever added. Methods throw UsageError if a file cannot be read.
class BaselineStore {
 public:
  /// Simulated results have a store of their own, in a hidden folder of `root`.
  explicit BaselineStore(const fs::path& root, bool simulated = false)
      : folder_(simulated ? root / ".simulated" : root), simulated_(simulated) {}

  /// Atomically stores every run in which something passed. Throws UsageError if writing fails, if
  /// nothing passed, or if a simulated result is given to a real store or the reverse.
  std::vector<Baseline> save(const Result& result) const;

  /// The outlines of all baselines, the last saved first.
  std::vector<Baseline> list() const;

  /// The best baseline of the run's target, from the same card or else the same hardware and setup.
  /// On a tie, the last saved wins.
  std::optional<Baseline> find(const Run& run, const std::string& sweep = "") const;

  /// The outlines of the other runs of the result that `baseline` was saved from.
  std::vector<Baseline> saved_with(const Baseline& baseline) const;

  /// The outline of the last saved run that asked this host for the same targets and devices.
  std::optional<Baseline> last_saved_like(const Result& result) const;

  const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_for(const Run& run) const;
  std::vector<fs::path> files_newest_first(const fs::path& folder, int depth) const;
  Baseline read_outline(const fs::path& file) const;

  fs::path folder_;
  bool simulated_;
  mutable std::map<fs::path, Result> outlines_;  // A cache, since every run reads the same files.
};

/// Why `result` should not be saved as a baseline unless forced. Empty if it can be saved.
std::string reason_not_to_save(const Result& result);

/// Drops each baseline that an earlier one in the list replaces: same sweep, target, pin and
/// device.
std::vector<Baseline> current_only(std::vector<Baseline> baselines);

}  // namespace gpuvet
