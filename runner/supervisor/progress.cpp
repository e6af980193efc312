#include "runner/supervisor/progress.h"

#include <iostream>

#include <fmt/format.h>

#include "core/text/github_actions.h"
#include "results/sequences.h"
#include "results/terminal/color.h"

namespace gpuvet {
namespace {

constexpr Seconds log_interval{10};

std::string time_stamp(Seconds elapsed) {
  const auto seconds = static_cast<int>(elapsed.count());
  return fmt::format("[{}:{:02}] ", seconds / 60, seconds % 60);
}

/// Equal for the runs that take turns on one device. Never empty.
std::string device_key(const Run& run) {
  const DeviceInfo& device = run.device();
  return device.kind == DeviceKind::cpu ? "cpu"
         : device.uuid.empty()          ? fmt::format("{} {}", device.name, device.index)
                                        : device.uuid;
}

}  // namespace

void Progress::update(const std::string& status) {
  const std::lock_guard lock(mutex_);
  bars_ = {{.status = status}};
  show(status);
}

void Progress::update(const Run& run, std::optional<double> done, const std::string& status,
                      const std::string& overall) {
  const std::lock_guard lock(mutex_);
  std::erase_if(bars_, [](const ProgressBar& one) { return one.device.empty(); });
  const std::string device = device_key(run);
  ProgressBar& bar =
      find_or_add(bars_, [&](const ProgressBar& one) { return one.device == device; });
  bar = {device, run.device().index, run.label, done.value_or(bar.done), status};
  std::ranges::stable_sort(bars_, {}, &ProgressBar::index);
  if (!overall.empty()) {
    bars_.insert(bars_.begin(), {.status = overall});
  }
  show(fmt::format("{}{}{}: {}", overall, overall.empty() ? "" : "; ", run.label, status));
}

void Progress::finish(const std::string& text) {
  const std::lock_guard lock(mutex_);
  std::erase_if(bars_, [](const ProgressBar& one) { return one.device.empty(); });
  last_printed_ = watch_.elapsed();
  const std::string line = safe_for_log(time_stamp(last_printed_) + text) + '\n';
  redraw(has_color_ ? highlight_keywords(line) : line);
}

void Progress::finish(const Run& run, const std::string& text) {
  const std::lock_guard lock(mutex_);
  std::erase_if(bars_, [&](const ProgressBar& one) { return one.device == device_key(run); });
  finish(fmt::format("{}: {}", run.label, text));
}

void Progress::erase() {
  const std::lock_guard lock(mutex_);
  if (!bars_.empty()) {
    bars_.clear();
    redraw();
  }
}

void Progress::show(const std::string& log_line) {
  if (verbose_ || (!on_terminal_ && watch_.elapsed() - last_printed_ >= log_interval)) {
    finish(log_line);
  } else {
    redraw();
  }
}

/// The cursor rests at the start of the first bar. The bars are thus everything below it, even
/// after the terminal has echoed a key or has been resized.
void Progress::redraw(const std::string& lasting_text) {
  if (quiet_) {
    return;
  }
  if (!on_terminal_) {
    std::cerr << lasting_text;
    return;
  }
  const std::vector<std::string> lines =
      format_bars(bars_, time_stamp(watch_.elapsed()),
                  terminal_size(StandardStream::error).value_or(TerminalSize{}), has_color_);
  // Overwriting the old bars, rather than erasing them first, avoids flicker.
  std::cerr << fmt::format("\r{}{}\x1b[J\r{}", lasting_text.empty() ? "" : "\x1b[J" + lasting_text,
                           join(lines, "\x1b[K\n"),
                           lines.size() > 1 ? fmt::format("\x1b[{}A", lines.size() - 1) : "");
}

}  // namespace gpuvet
