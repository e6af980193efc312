#pragma once

#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet::sim {

struct TraceLine {
  bool is_call = true;  // Otherwise a sentence on how a call failed.
  std::string text;
};

/// What the libraries saw of one process.
struct ProcessReport {
  std::string process = "a process";
  bool counted = false;              // Whether it lived to have its leaks counted.
  std::vector<std::string> misuses;  // Each is a call's name, a colon and the mistake.
  std::vector<std::string> leaks;
  std::vector<std::string> unsimulated_calls;
  std::vector<TraceLine> trace;
};

/// In the order in which the processes made their first call.
std::vector<ProcessReport> read_reports(const fs::path& folder);

}  // namespace gpuvet::sim
