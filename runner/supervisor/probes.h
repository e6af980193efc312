#pragma once

// The questions that `gpuvet-probe` answers, each in a process of its own.

#include <optional>
#include <string>
#include <vector>

#include "runner/supervisor/supervisor.h"

namespace gpuvet {

/// Throws Error if the probe itself is broken.
message::Catalog read_catalog();

struct TargetProbe {
  std::vector<DeviceStack> visible;
  std::optional<Diagnostic> problem;
  std::vector<KernelRecord> kernels;
  DeviceSetup setup;
};

/// What a probe does besides opening the device.
struct ProbeExtras {
  bool trial_gemm = false;
  bool read_setup = false;
};

/// Any number of threads may use one.
class Prober {
 public:
  Prober(DriverSettings drivers, std::string call_log, Timeout timeout)
      : drivers_(std::move(drivers)), call_log_(std::move(call_log)), timeout_(timeout) {}

  /// Loads the platform's pinned driver and nothing else. If that fails, later probes do without.
  std::optional<Diagnostic> check_pin(Platform platform);

  /// Loads the target. If `device` selects just one device, opens it.
  TargetProbe probe_target(const TargetSpec& target, const std::string& device,
                           ProbeExtras extras) const;

  /// Examines one library, as `target` would find it.
  ApiReport probe_api(const ApiEntry& api, const TargetSpec& target) const;

 private:
  std::optional<Diagnostic> run(std::vector<std::string> arguments, const Listener& listen) const;

  DriverSettings drivers_;
  std::string call_log_;
  Timeout timeout_;
};

}  // namespace gpuvet
