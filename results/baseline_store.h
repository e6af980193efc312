#pragma once

#include <optional>
#include <vector>

#include "core/files.h"
#include "results/result.h"

namespace gpuvet {

struct Baseline {
  fs::path path;
  Result result;  // With exactly one run.

  const Run& run() const { return result.runs.front(); }
};

/// A folder of results, made for git: DEVICE/TARGET/VERSIONS/TIME-SAVED.json. Files are only added.
class BaselineStore {
 public:
  explicit BaselineStore(fs::path folder) : folder_(std::move(folder)) {}

  /// Stores each run as a baseline. Throws UsageError for a simulated, incomplete or empty result.
  std::vector<Baseline> save(const Result& result) const;

  /// The last saved comes first. Throws UsageError for a file that cannot be read.
  std::vector<Baseline> list() const;

  /// Of this target's on the same hardware, for the same card or else the same setup: the likest,
  /// and of equals the last saved.
  std::optional<Baseline> find(const Run& run, const std::string& sweep = "") const;

  /// The runs of the last saved result that asked this host for the same targets and devices.
  std::vector<Baseline> last_saved_like(const Result& result) const;

  const fs::path& folder() const { return folder_; }

 private:
  fs::path folder_for(const Run& run) const;

  fs::path folder_;
};

/// Drops each baseline that an earlier one in the list replaces: same target, pin and device.
std::vector<Baseline> current_only(std::vector<Baseline> baselines);

}  // namespace gpuvet
