#pragma once

#include <map>
#include <memory>

#include "bench/harness/benchmark.h"
#include "bench/harness/sampler.h"
#include "worker/worker.h"

namespace gpuvet::bench {

/// Samples one benchmark after another, and sends the measurements to the supervisor.
class BenchmarkRunner : Immovable {
 public:
  /// `monitor` may be null. All arguments must outlive the runner.
  BenchmarkRunner(const Worker& worker, const DeviceContext& context,
                  const DeviceStack& device_stack, const Monitor* monitor)
      : worker_(worker), context_(context), device_stack_(device_stack), monitor_(monitor) {}

  /// Takes one sample. Returns the samples since the last report(), or why there are none. Passing
  /// a different benchmark releases and reports the previous one.
  const Measurement& sample(const Benchmark& benchmark);

  /// Sends the samples so far. The workload stays on the device, ready for more.
  void report();

  ExitCode finish();

 private:
  TimingConfig timing_config(const Benchmark& benchmark) const;
  void end_benchmark();

  const Worker& worker_;
  const DeviceContext& context_;
  const DeviceStack& device_stack_;
  const Monitor* monitor_;
  Stopwatch watch_;
  Seconds check_time_{};
  std::map<Outcome, int> outcomes_;
  std::unique_ptr<Sampler> sampler_;
  std::optional<Measurement> current_;
  bool is_reported_ = true;
};

}  // namespace gpuvet::bench
