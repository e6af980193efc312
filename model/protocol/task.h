#pragma once

#include <string>
#include <vector>

#include "model/config/run_config.h"
#include "model/waivers/waivers.h"

namespace gpuvet {

/// Where a new worker continues a case, after a waived crash ended the previous worker in it.
struct Resumption {
  std::int64_t first_problem = 0;
  int restarts = 0;             // The restarts in this case so far.
  bool is_out_of_time = false;  // True if the case has no time left for further restarts.
};

/// The health checks that gpuvet-bench runs in place of a sweep.
enum class HealthTask {
  none,
  card,   // Loads one card for a few seconds.
  burn,   // The same for longer, with the user's shapes and most of the memory.
  peers,  // Copies between the cards in WorkerTask::peer_devices, and splits a layer over them.
};

constexpr EnumNames<HealthTask, 4> names_of(HealthTask /*tag*/) {
  return {{{HealthTask::none, "none"},
           {HealthTask::card, "card"},
           {HealthTask::burn, "burn"},
           {HealthTask::peers, "peers"}}};
}

/// The target of a task that loads none, such as listing the catalog. It needs no library.
inline TargetSpec placeholder_target() {
  return {"eigen"};
}

/// All that a worker is asked to do. A supervisor sends one; a worker that runs alone makes its
/// own.
struct WorkerTask {
  RunConfig config;
  TargetSpec target;
  std::vector<std::string> framework_arguments;  // For GoogleTest or Google Benchmark.

  // For gpuvet-probe.
  bool send_catalog = false;    // Lists the targets instead of loading one.
  std::string api;              // A vendor library to examine instead of loading the target.
  bool run_first_gemm = false;  // Runs one small GEMM after opening the device.
  bool read_setup = false;      // Sends the device's DeviceSetup and CardState.

  // For the programs that run cases.
  std::string resume_after;       // The id of the last case that an earlier worker finished.
  std::vector<std::string> skip;  // The ids of cases to leave out.

  // For gpuvet-conformance.
  Resumption resumption;        // Applies to the first case after `resume_after`.
  std::vector<Waiver> waivers;  // A supervisor sends only those that apply to this stack.
  int workers_on_host = 1;      // The workers that share the host's memory, including this one.

  // For gpuvet-bench.
  bool serve = false;           // Takes one sample for each request, as `gpuvet ab` needs.
  bool measure_energy = false;  // Warms up for as long as the power sensor needs.
  int peers = 0;                // The other gpuvet workers on the same device.
  HealthTask health = HealthTask::none;
  /// How long a health task loads the card, over all its problems. With 0, each is only tried.
  double load_seconds = 0;
  std::vector<int> peer_devices;
};

/// Returns one line, without its newline.
std::string encode_task(const WorkerTask& task);

WorkerTask decode_task(const std::string& line);

}  // namespace gpuvet
