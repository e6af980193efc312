#include "runner/supervisor/progress.h"

#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet {
namespace {

constexpr Seconds log_interval{10};
/// A line that wraps cannot be erased.
constexpr std::size_t terminal_columns = 79;

std::string stamped(Seconds elapsed, const std::string& text) {
  const auto seconds = static_cast<int>(elapsed.count());
  return fmt::format("[{}:{:02}] {}", seconds / 60, seconds % 60, printable(text));
}

}  // namespace

void Progress::update(const std::string& status) {
  const std::lock_guard lock(mutex_);
  if (on_terminal_) {
    erase();
    std::cerr << stamped(watch_.elapsed(), status).substr(0, terminal_columns);
    showing_ = true;
  } else if (watch_.elapsed() - last_printed_ >= log_interval) {
    finish(status);
  }
}

void Progress::finish(const std::string& text) {
  const std::lock_guard lock(mutex_);
  erase();
  last_printed_ = watch_.elapsed();
  std::cerr << stamped(last_printed_, text) + '\n';
}

void Progress::erase() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(showing_, false)) {
    std::cerr << "\r\x1b[K";
  }
}

}  // namespace gpuvet
