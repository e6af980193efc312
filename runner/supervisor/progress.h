#pragma once

#include <mutex>
#include <string>

#include "core/os/host.h"
#include "core/os/terminal.h"
#include "model/result/result.h"
#include "runner/supervisor/progress_bars.h"

namespace gpuvet {

/// Returns 0 while the total is still unknown.
inline double fraction_done(std::size_t done, std::size_t total) {
  return total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0;
}

/// Shows progress on stderr: as a bar for each device on a terminal, or a line every ten seconds in
/// a log. With --quiet it shows nothing, and with --verbose it keeps every step. It is thread-safe.
class Progress : Immovable {
 public:
  explicit Progress(const RunConfig& config) : quiet_(config.quiet), verbose_(config.verbose) {}
  ~Progress() { erase(); }

  /// Shows a step of the whole machine, in place of the bars.
  void update(const std::string& status);

  /// Shows a step on the bar of the run's device. `done` is a fraction; nullopt leaves it as it is.
  /// `overall` is about all the devices together, and gets a line of its own above the bars.
  void update(const Run& run, std::optional<double> done, const std::string& status,
              const std::string& overall = "");

  /// Prints a line that later updates do not overwrite.
  void finish(const std::string& text);

  /// Does the same, after the run's label, and removes the bar of its device.
  void finish(const Run& run, const std::string& text);

  /// Clears the bars. Call this before printing anything else.
  void erase();

 private:
  void show(const std::string& log_line);
  void redraw(const std::string& lasting_text = "");

  const bool quiet_;
  const bool verbose_;
  const bool on_terminal_ = terminal_size(StandardStream::error).has_value();
  const bool has_color_ = shows_color(StandardStream::error);
  std::recursive_mutex mutex_;
  std::vector<ProgressBar> bars_;
  Stopwatch watch_;
  Seconds last_printed_{};
};

}  // namespace gpuvet
