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

/// A folder of results, made for git: DEVICE/TARGET/VERSIONS/TIME-SAVED.json. Files are only added.
/// Whatever reads a file throws UsageError if it cannot.
class BaselineStore {
 public:
  /// Simulated results have a store of their own, in a hidden folder of `root`.
  explicit BaselineStore(const fs::path& root, bool simulated = false)
      : folder_(simulated ? root / ".simulated" : root), simulated_(simulated) {}

  /// Stores each run in which something passed: all of them, or none if it is stopped or fails.
  /// Throws UsageError, also if there is no such run or the result belongs in the other store.
  std::vector<Baseline> save(const Result& result) const;

  /// The outlines of all, the last saved first.
  std::vector<Baseline> list() const;

  /// Of this target's on the same hardware, for the same card or else the same setup: the likest,
  /// and of equals the last saved.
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
  mutable std::map<fs::path, Result> outlines_;  // Each of a machine's runs asks for the same ones.
};

/// Why a result should not become a baseline unless the user insists; empty if it may.
std::string objection_to_saving(const Result& result);

/// Drops each baseline that an earlier one in the list replaces: same sweep, target, pin and
/// device.
std::vector<Baseline> current_only(std::vector<Baseline> baselines);

}  // namespace gpuvet
