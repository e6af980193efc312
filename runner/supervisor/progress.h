#pragma once

#include <mutex>
#include <string>

#include "core/os/host.h"

namespace gpuvet {

/// Shows on stderr that work goes on: in place on a terminal, and now and then in a log. Any
/// thread may use it.
class Progress : Immovable {
 public:
  ~Progress() { erase(); }

  void update(const std::string& status);

  /// A line that stays.
  void finish(const std::string& text);

  /// Clears the status, before anything else is printed.
  void erase();

 private:
  std::recursive_mutex mutex_;
  bool on_terminal_ = stderr_is_terminal();
  bool showing_ = false;
  Stopwatch watch_;
  Seconds last_printed_{};
};

}  // namespace gpuvet
