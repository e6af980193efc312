#include <cmath>
#include <set>

#include <fmt/format.h>

#include "model/result/timing.h"
#include "results/compare/rounds.h"
#include "results/compare/speed_change.h"
#include "results/fleet/peers.h"
#include "results/sequences.h"

namespace gpuvet::fleet {
namespace {

/// A device's times relative to the median of its peers, as logarithms.
struct Slowdown {
  std::vector<double> each;
  double worst = 0;  // The largest that exceeds its outlier threshold.
  std::string worst_id;
  double worst_gemm = 0;  // The largest among the GEMMs, outlier or not.
};

std::string describe_slowdown(const Slowdown& slowdown, double threshold_percent) {
  const double typical = median(slowdown.each);
  const bool overall =
      typical > std::log1p(threshold_percent / 100) && 2 * typical > slowdown.worst;
  return fmt::format("takes {:.2f} times as long as its peers on {}",
                     std::exp(overall ? typical : slowdown.worst),
                     overall ? "most timings" : slowdown.worst_id);
}

}  // namespace

std::string PeerTimes::Device::why_unjudged(bool has_peers) const {
  return was_busy ? "another process was on a device while it was timed"
         : has_peers || !applies
             ? ""
             : fmt::format("a device has no timing that {} devices of its kind share", min_peers);
}

void PeerTimes::add(const std::string& node, const Run& run) {
  Device device{node, run.label};
  for (const Measurement& measurement : run.measurements) {
    // A throttled device really is slow, but a busy one may not be.
    device.was_busy = device.was_busy || was_busy(measurement);
    if (measurement.samples.empty() || was_busy(measurement)) {
      continue;
    }
    device.was_throttled = device.was_throttled || !describe_interference(measurement).empty();
    Timing& timing = timings_[work_of(measurement)];
    timing.id = measurement.check.id;
    timing.is_gemm = measurement.is_plain_gemm();
    timing.devices.push_back(devices_.size());
    timing.log_times.push_back(std::log(median_time(measurement)));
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
  const auto threshold_for = [&](const std::vector<double>& values) {
    return std::max(std::log1p(threshold_percent / 100), outlier_distance(values, error_rate));
  };
  std::map<std::size_t, Slowdown> slowdowns;
  for (const auto& [work, timing] : timings_) {
    if (timing.devices.size() < min_peers) {
      continue;
    }
    const double usual = median(timing.log_times);
    const double outlier_threshold = threshold_for(timing.log_times);
    for (std::size_t i = 0; i < timing.devices.size(); ++i) {
      Slowdown& slowdown = slowdowns[timing.devices[i]];
      if (slowdown.each.emplace_back(timing.log_times[i] - usual) >
          std::max(outlier_threshold, slowdown.worst)) {
        slowdown.worst = slowdown.each.back();
        slowdown.worst_id = timing.id;
      }
      slowdown.worst_gemm =
          std::max(slowdown.worst_gemm, timing.is_gemm ? slowdown.each.back() : 0);
    }
  }

  std::set<std::string> nodes;
  std::ranges::transform(devices_, std::inserter(nodes, nodes.end()), &Device::node);
  Judgement judgement{
      {.nodes = nodes.size(), .devices = devices_.size(), .judged = slowdowns.size()}};
  for (std::size_t index = 0; index < devices_.size(); ++index) {
    if (std::string reason = devices_[index].why_unjudged(slowdowns.contains(index));
        !reason.empty()) {
      judgement.unjudged.push_back(
          {AnomalyKind::unjudged, devices_[index].node, std::move(reason)});
    }
  }
  if (slowdowns.empty()) {
    return judgement;
  }
  const auto medians =
      transformed(slowdowns, [](auto& entry) { return median(entry.second.each); });
  const double outlier_threshold = std::max(median(medians), 0.0) + threshold_for(medians);
  judgement.group.resolution = std::exp(outlier_threshold);
  for (const auto& [index, slowdown] : slowdowns) {
    const auto& [node, label, was_throttled, busy, applies] = devices_[index];
    const double typical = median(slowdown.each);
    if (typical > outlier_threshold || slowdown.worst > 0) {
      judgement.slow.push_back(
          {AnomalyKind::slow, node,
           fmt::format("{} {}{}", label, describe_slowdown(slowdown, threshold_percent),
                       was_throttled ? "; it was throttled" : "")});
    } else if (const double open = std::max(typical, slowdown.worst_gemm);
               open >
               std::log1p(std::max(threshold_percent, max_unresolved_slowdown_percent) / 100)) {
      judgement.unjudged.push_back(
          {AnomalyKind::unjudged, node,
           fmt::format("{} takes up to {:.2f} times as long as its peers, which are too few or too "
                       "noisy to judge that",
                       label, std::exp(open))});
    }
  }
  return judgement;
}

}  // namespace gpuvet::fleet
