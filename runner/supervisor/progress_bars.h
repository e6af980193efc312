#pragma once

#include <string>
#include <vector>

#include "core/os/terminal.h"

namespace gpuvet {

struct ProgressBar {
  std::string device;  // Empty for a step of the whole machine, which has only a status.
  int index = 0;       // The device's, by which the bars are sorted.
  std::string label;
  double done = 0;  // A fraction.
  std::string status;
};

/// A line for each bar, starting with `prefix`. The lines fit the terminal, because one that wraps
/// or scrolls out of view cannot be erased.
std::vector<std::string> format_bars(const std::vector<ProgressBar>& bars,
                                     const std::string& prefix, TerminalSize size, bool has_color);

}  // namespace gpuvet
