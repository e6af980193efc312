#pragma once

#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "bench/harness/sampler.h"

namespace gpuvet::bench {

/// gpuvet's times over those of a bare loop, with one ratio for each placement of the buffers.
class OverheadRatios {
 public:
  /// Alternates between the two. `bare` has time_nanoseconds(calls), which gives one call's time.
  void add_placement(Sampler& sampler, const auto& bare, int samples) {
    std::vector<double> own_ratios;
    for (int i = 0; i < samples; ++i) {
      const Sample sample = sampler.sample();
      times_.push_back(bare.time_nanoseconds(sample.calls));
      own_ratios.push_back(sample.nanoseconds / times_.back());
    }
    ratios_.push_back(median(own_ratios));
  }

  void print(std::string_view subject) const {
    const RatioEstimate estimate = estimate_mean(LogSummary::trimmed(ratios_), 0.05);
    const Interval interval = estimate.interval.value_or(Interval{});
    fmt::print("{}, {:.0f} us a call: gpuvet over the bare loop {:.3f} ({:.3f} to {:.3f})\n",
               subject, median(times_) / 1000, estimate.ratio, interval.low, interval.high);
  }

 private:
  std::vector<double> times_;
  std::vector<double> ratios_;
};

}  // namespace gpuvet::bench
