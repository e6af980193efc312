#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/os/host.h"
#include "model/device/api_report.h"

namespace gpuvet::bench {

/// How a row is warmed up and sampled. All lengths are by the row's own timer.
struct Pacing {
  const char* name;  // Stored with each timing. Give a changed method a new name.
  Seconds sample;
  Seconds shortest_warm_up{};
  Seconds longest_warm_up{};  // Between the two, the warm-up ends once the device has settled.

  /// With a warm-up after which the third sample gets a valid reading from a power sensor that
  /// lags this much, unless that would pass the longest warm-up.
  Pacing long_enough_for(Seconds sensor_lag) const {
    Pacing longer = *this;
    if (const Seconds needed = sensor_lag - 1.5 * sample; needed <= longest_warm_up) {
      longer.shortest_warm_up = std::max(shortest_warm_up, needed);
    }
    return longer;
  }
};

/// A GPU lowers its clock to meet its power limit only after tens of milliseconds of load.
inline constexpr Pacing steady_state{"steady-state", Seconds(0.01), Seconds(0.06), Seconds(0.16)};
/// The noise of a CPU, and of a driver's calls, lies between rounds, so those should be short.
inline constexpr Pacing burst{"burst", Seconds(0.003)};
/// So short that the machine rarely changes speed between two samples that follow each other.
inline constexpr Pacing interleaved{"interleaved", Seconds(0.003)};

/// One sample's length of a warm-up.
struct WarmUpWindow {
  Seconds time;
  std::optional<std::int64_t> clock_mhz;
};

inline constexpr std::size_t windows_to_settle = 4;

/// True if the last two windows are within 1% of the two before, in both time and clock. Pairs are
/// compared because a power limit makes the clock swing from one window to the next.
inline bool has_settled(std::span<const WarmUpWindow> windows) {
  if (windows.size() < windows_to_settle) {
    return false;
  }
  const auto is_level = [last = windows.last(windows_to_settle)](auto value) {
    const double before = value(last[0]) + value(last[1]);
    return std::abs(value(last[2]) + value(last[3]) - before) <= 0.01 * before;
  };
  return is_level([](const WarmUpWindow& one) { return one.time.count(); }) &&
         is_level([](const WarmUpWindow& one) {
           return static_cast<double>(one.clock_mhz.value_or(0));
         });
}

}  // namespace gpuvet::bench
