#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/config/driver_settings.h"
#include "model/config/gemm_choice.h"
#include "model/config/selection.h"
#include "model/waivers/waivers.h"

namespace gpuvet {

enum class Role { probe, conformance, bench };

/// How a fresh worker takes up a case in which a known failure ended the last one.
struct Resumption {
  std::int64_t first_problem = 0;
  int restarts = 0;             // In that case so far.
  bool is_out_of_time = false;  // For further restarts in it.
};

struct WorkerOptions {
  TargetSpec target;
  DeviceSelector device;
  std::vector<Requirement> requirements;
  DriverSettings drivers;
  std::string call_log;  // A folder.
  bool if_available = false;
  bool list_gpus = false;
  bool list = false;
  std::int64_t seed = 1;

  Tier tier = Tier::quick;
  std::string suite;
  std::vector<GemmProblem> problems;
  std::vector<Waiver> waivers;            // Under a supervisor, only those in force.
  std::vector<std::string> replay_flags;  // As in a result's Settings.

  SweepKind sweep = SweepKind::gemm;
  GemmChoice gemms;

  // From a supervisor.
  std::optional<int> channel;
  std::string api;
  bool trial_gemm = false;
  bool read_setup = false;
  bool serve = false;         // Take a sample whenever asked, for `gpuvet ab`.
  bool energy = false;        // Warm up for as long as the power sensor needs.
  bool short_sweeps = false;  // Follow the GEMMs with some driver and occupancy rows.
  int jobs = 1;               // The workers that share the host's memory, this one included.
  int peers = 0;              // gpuvet's other workers on the device.
  std::string resume_after;
  Resumption resumption;  // Of the first case after that one.
  std::vector<std::string> skip;

  /// The program's name, then the flags meant for GoogleTest or Google Benchmark.
  std::vector<std::string> framework_arguments;
};

/// Nothing if it has printed the help. Throws UsageError.
std::optional<WorkerOptions> parse_worker_options(Role role, int argc, char** argv);

/// The argv that a framework takes, pointing into `arguments`.
std::vector<char*> to_argv(std::vector<std::string>& arguments);

}  // namespace gpuvet
