#include "results/fleet/peer_times.h"

#include <cmath>
#include <set>

#include <fmt/format.h>

#include "results/rounds.h"

namespace gpuvet::fleet {
namespace {

/// Of two, either may be the odd one.
constexpr std::size_t fewest_peers = 3;

/// Against its peers' median, as logarithms.
struct Lag {
  std::vector<double> each;
  double worst = 0;  // Of those that are past their fence.
  std::string worst_id;
};

bool has_flag(const Measurement& measurement, const char* flag) {
  return std::ranges::any_of(measurement.samples,
                             [&](const Sample& sample) { return sample.has(flag); });
}

}  // namespace

void PeerTimes::add(const std::string& node, const Run& run) {
  Device device{node, run.label};
  for (const Measurement& measurement : run.measurements) {
    // A throttled device really is slow, but a busy one may not be.
    if (measurement.samples.empty() || has_flag(measurement, sample_flag::busy)) {
      continue;
    }
    device.was_throttled = device.was_throttled || !doubt_about(measurement).empty();
    Timing& timing = timings_[work_of(measurement)];
    timing.id = measurement.check.id;
    timing.devices.push_back(devices_.size());
    timing.log_times.push_back(std::log(median(round_times(measurement))));
  }
  devices_.push_back(std::move(device));
}

std::size_t PeerTimes::judgements() const {
  std::size_t count = devices_.size();
  for (const auto& [work, timing] : timings_) {
    count += timing.devices.size();
  }
  return count;
}

PeerTimes::Judgement PeerTimes::judge(double threshold_percent, double error_rate) const {
  const auto fence_of = [&](const std::vector<double>& values) {
    return std::max(std::log1p(threshold_percent / 100), outlier_distance(values, error_rate));
  };
  std::map<std::size_t, Lag> lags;
  for (const auto& [work, timing] : timings_) {
    if (timing.devices.size() < fewest_peers) {
      continue;
    }
    const double usual = median(timing.log_times);
    const double fence = fence_of(timing.log_times);
    for (std::size_t i = 0; i < timing.devices.size(); ++i) {
      Lag& lag = lags[timing.devices[i]];
      if (lag.each.emplace_back(timing.log_times[i] - usual) > std::max(fence, lag.worst)) {
        lag.worst = lag.each.back();
        lag.worst_id = timing.id;
      }
    }
  }

  std::set<std::string> nodes;
  std::ranges::transform(devices_, std::inserter(nodes, nodes.end()), &Device::node);
  Judgement judgement{{.nodes = nodes.size(), .devices = devices_.size(), .judged = lags.size()}};
  if (lags.empty()) {
    return judgement;
  }
  std::vector<double> middles;
  std::ranges::transform(lags, std::back_inserter(middles),
                         [](const auto& entry) { return median(entry.second.each); });
  const double fence = std::max(median(middles), 0.0) + fence_of(middles);
  judgement.group.resolution = std::exp(fence);
  for (const auto& [index, lag] : lags) {
    const auto& [node, label, was_throttled] = devices_[index];
    const double middle = median(lag.each);
    if (middle > fence || lag.worst > 0) {
      const bool overall = middle > std::log1p(threshold_percent / 100) && 2 * middle > lag.worst;
      judgement.slow.push_back({Trouble::slow, node,
                                fmt::format("{} takes {:.2f} times as long as its peers {}{}",
                                            label, std::exp(overall ? middle : lag.worst),
                                            overall ? "on most timings" : "on " + lag.worst_id,
                                            was_throttled ? "; it was throttled" : "")});
    }
  }
  return judgement;
}

}  // namespace gpuvet::fleet
