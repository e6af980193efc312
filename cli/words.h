#pragma once

#include <array>

#include "cli/invocation.h"

namespace gpuvet::cli {

/// The flags as they were typed. CLI11's own checks would drop a bad variable without a word.
struct Words {
  std::vector<std::string> targets;
  std::string device = "all";
  std::vector<std::string> require;
  DriverWords drivers;
  std::string call_log;
  std::string timeout;
  std::string time_limit;
  std::string jobs;
  std::string seed = "1";
  std::string tier = "quick";
  std::string filter;
  std::string case_id;
  WaiverChoice waivers;
  std::string sweep;  // Empty if not given.
  std::string shape_set = "default";
  GemmWords gemms;
  std::string precision;
  std::string budget;
  std::array<std::string, 2> cuda_libs;  // For each side of `ab`.
  std::array<std::string, 2> rocm_libs;
  std::string bisect_for = "both";
  std::string threshold;
  std::string out;
  std::string baselines;
  std::vector<std::string> files;
};

/// Fills in all that needs more parsing than CLI11's, and reads the files named. Throws UsageError.
void interpret(Words words, Invocation& invocation);

}  // namespace gpuvet::cli
