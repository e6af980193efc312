#pragma once

#include <algorithm>
#include <functional>

#include "core/os/host.h"
#include "loaders/api/monitor.h"

namespace gpuvet::bench {

enum class Timer {
  blocked_events,  // Device events. Short calls are queued on a blocked stream: see CallTimer.
  events,          // Device events, including any time that the device waits for launches.
  host_clock,      // For driver calls: from the first launch until the device has finished.
  synchronized,    // The same clock, for kernels of a library that has no events.
};

constexpr bool uses_events(Timer timer) {
  return timer == Timer::blocked_events || timer == Timer::events;
}

/// A simulated device's clock is unrelated to the host's.
enum class Clock { real, simulated };

/// How long a benchmark is warmed up and sampled, as measured by its own timer.
struct TimingMethod {
  const char* name;  // Stored with each timing. If you change a method, give it a new name.
  Seconds sample_time;
  Seconds min_warm_up{};
  Seconds max_warm_up{};  // Between these two, the warm-up ends once the device has settled.

  /// Extends the warm-up so that a power sensor with this lag is valid by the third sample, unless
  /// that would exceed max_warm_up.
  TimingMethod extended_for_power(Seconds sensor_lag) const {
    TimingMethod extended = *this;
    if (const Seconds needed = sensor_lag - 1.5 * sample_time; needed <= max_warm_up) {
      extended.min_warm_up = std::max(min_warm_up, needed);
    }
    return extended;
  }
};

/// For GPU kernels. A GPU lowers its clock to its power limit after tens of milliseconds of load.
inline constexpr TimingMethod steady_state{"steady-state", Seconds(0.01), Seconds(0.06),
                                           Seconds(0.16)};
/// For CPUs and driver calls. They vary mostly between processes, so many short rounds work best.
inline constexpr TimingMethod burst{"burst", Seconds(0.003)};
/// For a Python target on a CPU. PyTorch's first call after a check takes about 0.1 ms longer,
/// which is 3% of a burst.
inline constexpr Seconds python_burst_time{0.03};
/// For `gpuvet ab`. The machine rarely changes speed between two consecutive samples this short.
inline constexpr TimingMethod interleaved{"interleaved", Seconds(0.003)};

struct TimingConfig {
  Timer timer = Timer::blocked_events;
  Clock clock = Clock::real;
  TimingMethod method = steady_state;
  bool is_on_host = false;  // True if this process's own threads do the work.
  const Monitor* monitor = nullptr;
  int peers = 0;  // The number of other gpuvet workers on the device.
  /// Called before each sequence of calls, so that the worker can restart its deadline.
  std::function<void(double calls)> before_calls = [](double /*calls*/) {};
};

}  // namespace gpuvet::bench
