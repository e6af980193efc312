#include "runner/supervisor/stop.h"

#include <fmt/format.h>

#include "core/os/interrupt.h"

namespace gpuvet {
namespace {

Stopwatch since_start;
std::optional<Seconds> command_time_limit;

}  // namespace

void enable_stopping(std::optional<Seconds> time_limit) {
  catch_interrupts();
  since_start = {};
  command_time_limit = time_limit;
}

Seconds time_used() {
  return since_start.elapsed();
}

void throw_if_stopped() {
  if (const std::string_view signal = caught_interrupt(); !signal.empty()) {
    throw Stopped(fmt::format("stopped by {}", signal), false);
  }
  if (command_time_limit && time_used() >= *command_time_limit) {
    throw Stopped(fmt::format("the time limit of {:g} s ended before everything had run once",
                              command_time_limit->count()),
                  true);
  }
}

}  // namespace gpuvet
