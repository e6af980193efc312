#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/host.h"
#include "model/config/driver_settings.h"
#include "model/config/gemm_choice.h"
#include "model/config/selection.h"
#include "model/waivers/waivers.h"

namespace gpuvet {

/// What to run on.
struct TargetRequest {
  std::vector<std::string> targets;  // As typed; empty for this machine's default.
  DeviceSelector device;
  std::vector<Requirement> requirements;
  DriverSettings drivers;
  std::string call_log;  // A folder for the probes' logs; empty for none.
  SweepKind sweep = SweepKind::gemm;
  bool will_time = false;            // Then the survey reads each device's setup.
  std::optional<std::int64_t> jobs;  // The most devices in use at once; nothing for all.
};

struct ConformRequest {
  Tier tier = Tier::quick;
  std::string filter = "*";  // In GoogleTest's language.
  bool fail_fast = false;
  std::vector<GemmProblem> problems;  // The user's own.
  std::vector<Waiver> waivers;
  std::vector<std::string> replay_flags;  // Those that gave the last two, and the timeout.
  std::string call_log;
};

struct SweepRequest {
  GemmChoice gemms;
  double precision_percent = 0.5;
  std::optional<Seconds> budget;  // For each case. A sweep and `ab` each have their own default.
  bool short_sweeps = false;      // Follow the GEMMs with some driver and occupancy rows.
  bool aims_for_default_time =
      false;  // Take no round beyond the fewest that would make a run long.
  std::vector<Waiver> waivers;
  std::map<std::string, std::string> named_types;  // By a type's name, the --dtype that named it.
  bool all_types = false;    // True for `--dtype all`, which means those that a target has.
  bool all_layouts = false;  // Likewise.
};

/// Replaces all the workers' own deadlines.
using Timeout = std::optional<Seconds>;

}  // namespace gpuvet
