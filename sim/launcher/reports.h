#pragma once

#include <string>
#include <vector>

#include "core/os/files.h"

namespace gpuvet::sim {

struct TraceLine {
  bool is_call = true;  // If false, `text` describes how the previous call failed.
  std::string text;
};

/// What the simulated libraries recorded about one process.
struct ProcessReport {
  std::string process = "a process";
  bool counted = false;              // True if its leaks were counted at exit.
  std::vector<std::string> misuses;  // Each has the form "function: description".
  std::vector<std::string> leaks;
  std::vector<std::string> unsimulated_calls;
  std::vector<TraceLine> trace;
};

/// Returns the reports in the order of each process's first call.
std::vector<ProcessReport> read_reports(const fs::path& folder);

}  // namespace gpuvet::sim
