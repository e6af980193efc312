#include "results/fleet/peer_times.h"

#include <cmath>
#include <set>

#include <fmt/format.h>

#include "results/compare/rounds.h"
#include "results/compare/speed_change.h"

namespace gpuvet::fleet {
namespace {

/// Against its peers' median, as logarithms.
struct Lag {
  std::vector<double> each;
  double worst = 0;  // Of those that are past their fence.
  std::string worst_id;
  double worst_gemm = 0;  // Past its fence or not.
};

std::string describe_lag(const Lag& lag, double threshold_percent) {
  const double middle = median(lag.each);
  const bool overall = middle > std::log1p(threshold_percent / 100) && 2 * middle > lag.worst;
  return fmt::format("takes {:.2f} times as long as its peers on {}",
                     std::exp(overall ? middle : lag.worst),
                     overall ? "most timings" : lag.worst_id);
}

}  // namespace

std::string PeerTimes::Device::why_unjudged(bool has_peers) const {
  if (was_busy) {
    return "another process was on a device while it was timed";
  }
  return has_peers || !applies
             ? ""
             : fmt::format("a device has no timing that {} like devices share", fewest_peers);
}

void PeerTimes::add(const std::string& node, const Run& run) {
  Device device{node, run.label};
  for (const Measurement& measurement : run.measurements) {
    // A throttled device really is slow, but a busy one may not be.
    device.was_busy = device.was_busy || was_busy(measurement);
    if (measurement.samples.empty() || was_busy(measurement)) {
      continue;
    }
    device.was_throttled = device.was_throttled || !doubt_about(measurement).empty();
    Timing& timing = timings_[work_of(measurement)];
    timing.id = measurement.check.id;
    timing.is_gemm = measurement.is_plain_gemm();
    timing.devices.push_back(devices_.size());
    timing.log_times.push_back(std::log(median(round_times(measurement))));
  }
  device.applies =
      run.measurements.empty() ||
      std::ranges::any_of(run.measurements, &CaseResult::is_applicable, &Measurement::check);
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
      lag.worst_gemm = std::max(lag.worst_gemm, timing.is_gemm ? lag.each.back() : 0);
    }
  }

  std::set<std::string> nodes;
  std::ranges::transform(devices_, std::inserter(nodes, nodes.end()), &Device::node);
  Judgement judgement{{.nodes = nodes.size(), .devices = devices_.size(), .judged = lags.size()}};
  for (std::size_t index = 0; index < devices_.size(); ++index) {
    if (std::string reason = devices_[index].why_unjudged(lags.contains(index)); !reason.empty()) {
      judgement.unjudged.push_back({Trouble::unjudged, devices_[index].node, std::move(reason)});
    }
  }
  if (lags.empty()) {
    return judgement;
  }
  std::vector<double> middles;
  std::ranges::transform(lags, std::back_inserter(middles),
                         [](const auto& entry) { return median(entry.second.each); });
  const double fence = std::max(median(middles), 0.0) + fence_of(middles);
  judgement.group.resolution = std::exp(fence);
  for (const auto& [index, lag] : lags) {
    const auto& [node, label, was_throttled, busy, applies] = devices_[index];
    const double middle = median(lag.each);
    if (middle > fence || lag.worst > 0) {
      judgement.slow.push_back({Trouble::slow, node,
                                fmt::format("{} {}{}", label, describe_lag(lag, threshold_percent),
                                            was_throttled ? "; it was throttled" : "")});
    } else if (const double open = std::max(middle, lag.worst_gemm);
               open >
               std::log1p(std::max(threshold_percent, largest_open_slowdown_percent) / 100)) {
      judgement.unjudged.push_back(
          {Trouble::unjudged, node,
           fmt::format("{} takes up to {:.2f} times as long as its peers, which are too few or too "
                       "noisy to judge that",
                       label, std::exp(open))});
    }
  }
  return judgement;
}

}  // namespace gpuvet::fleet
