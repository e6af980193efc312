#pragma once

#include <mutex>
#include <string>

#include "core/os/host.h"

namespace gpuvet {

/// Shows progress on stderr: as one updated line on a terminal, or a line every ten seconds in a
/// log. It is thread-safe.
class Progress : Immovable {
 public:
  ~Progress() { erase(); }

  void update(const std::string& status);

  /// Prints a line that later updates do not overwrite.
  void finish(const std::string& text);

  /// Clears the status line. Call this before printing anything else.
  void erase();

 private:
  std::recursive_mutex mutex_;
  bool on_terminal_ = stderr_is_terminal();
  bool showing_ = false;
  Stopwatch watch_;
  Seconds last_printed_{};
};

}  // namespace gpuvet
