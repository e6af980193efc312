#pragma once

#include <map>
#include <string>
#include <vector>

#include "results/fleet/fleet.h"

namespace gpuvet::fleet {

/// With only two devices, either could be the outlier.
inline constexpr std::size_t min_peers = 3;

/// The times of one target on devices of one kind.
class PeerTimes {
 public:
  void add(const std::string& node, const Run& run);

  /// The number of tests that judge() makes. The false alarm rate is divided among them.
  std::size_t judgements() const;

  struct Judgement {
    Group group;  // Without the hardware and the target.
    std::vector<Anomaly> slow;
    std::vector<Anomaly> unjudged;  // Devices that were busy, or had too few peers.
  };

  /// A device is slow if one timing, or the median of its timings, exceeds the threshold and is an
  /// outlier among its peers. `error_rate` is for each test.
  Judgement judge(double threshold_percent, double error_rate) const;

 private:
  struct Device {
    std::string node;
    std::string label;
    bool was_throttled = false;
    bool was_busy = false;
    bool applies = true;  // False if no row is applicable, as with FP8 on a tile target.

    /// Empty if it was judged.
    std::string why_unjudged(bool has_peers) const;
  };
  struct Timing {
    std::string id;
    bool is_gemm = false;
    std::vector<std::size_t> devices;
    std::vector<double> log_times;  // One for each of `devices`.
  };

  std::vector<Device> devices_;
  std::map<std::string, Timing> timings_;  // By work_of(), so only comparable times are pooled.
};

}  // namespace gpuvet::fleet
