#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/fleet/fleet.h"

namespace gpuvet::fleet {

/// Of two, either may be the odd one.
inline constexpr std::size_t min_peers = 3;

/// The times of one target on devices of one kind.
class PeerTimes {
 public:
  void add(const std::string& node, const Run& run);

  /// How many judgements judge() makes, which share the chance of a false alarm.
  std::size_t judgements() const;

  struct Judgement {
    Group group;  // Only its figures.
    std::vector<Anomaly> slow;
    std::vector<Anomaly> unjudged;  // Devices that were busy, or had too few peers.
  };

  /// A device is slow if it is past the threshold and far outside its peers' spread, on one timing
  /// or on the middle one of all. `error_rate` is for each judgement.
  Judgement judge(double threshold_percent, double error_rate) const;

 private:
  struct Device {
    std::string node;
    std::string label;
    bool was_throttled = false;
    bool was_busy = false;
    bool applies = true;  // False if none of its rows can apply, as FP8 on a tile target.

    /// Empty if it was judged.
    std::string why_unjudged(bool has_peers) const;
  };
  struct Timing {
    std::string id;
    bool is_gemm = false;
    std::vector<std::size_t> devices;
    std::vector<double> log_times;  // One for each of those.
  };

  std::vector<Device> devices_;
  std::map<std::string, Timing> timings_;  // Unlike work under one id makes two.
};

}  // namespace gpuvet::fleet
