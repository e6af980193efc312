#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/os/files.h"
#include "results/compare/comparison.h"
#include "runner/request.h"

namespace gpuvet::cli {

enum class BisectFor { both, speed, conformance };

constexpr EnumNames<BisectFor, 3> names_of(BisectFor /*tag*/) {
  return {{{BisectFor::both, "both"},
           {BisectFor::speed, "speed"},
           {BisectFor::conformance, "conformance"}}};
}

/// Everything that the command line and the GPUVET_* variables say.
struct Invocation {
  ExitCode (*command)(const Invocation&) = nullptr;

  TargetRequest targets;
  ConformRequest conformance;
  SweepRequest sweep;
  Timeout timeout;
  std::optional<Seconds> time_limit;
  std::int64_t seed = 1;
  double threshold_percent = default_threshold_percent;
  bool json = false;
  bool strict = false;
  bool force = false;
  std::vector<DriverSettings> sides;  // Of `ab`: A's, then B's.
  BisectFor bisect_for = BisectFor::both;

  std::string against;  // Of a report; empty if not given.
  std::string roster;   // Of a fleet; likewise.
  fs::path out;         // Likewise.
  fs::path baselines;   // Likewise.
  std::vector<fs::path> files;

  GatePolicy policy(Reference reference) const { return {threshold_percent, reference, strict}; }
};

}  // namespace gpuvet::cli
