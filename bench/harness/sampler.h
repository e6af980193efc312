#pragma once

#include <map>
#include <memory>

#include "bench/harness/rows.h"
#include "bench/harness/trial.h"
#include "worker/worker.h"

namespace gpuvet::bench {

/// Takes samples of one row after another, and tells the supervisor of them.
class Sampler : Immovable {
 public:
  /// `monitor` may be null. All must outlive this.
  Sampler(const Worker& worker, const GemmContext& engine, const DeviceStack& device_stack,
          const Monitor* monitor)
      : worker_(worker), engine_(engine), device_stack_(device_stack), monitor_(monitor) {}

  /// The row's samples since the last report, or why there are none. A new row ends the one before.
  const Measurement& sample(const Row& row);

  /// Sends those samples, and stays ready for more of the row.
  void report();

  ExitCode finish();

 private:
  TrialPlan plan_for(const Row& row) const;
  void end_row();

  const Worker& worker_;
  const GemmContext& engine_;
  const DeviceStack& device_stack_;
  const Monitor* monitor_;
  Stopwatch watch_;
  Seconds check_time_{};
  std::map<Outcome, int> outcomes_;
  std::unique_ptr<Trial> trial_;
  std::optional<Measurement> current_;
  bool is_reported_ = true;
};

}  // namespace gpuvet::bench
