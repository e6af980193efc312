#pragma once

#include <map>
#include <memory>
#include <string>

#include "bench/rows.h"
#include "bench/trial.h"
#include "worker/worker.h"

namespace benchmark {
class State;
}

namespace gpuvet::bench {

/// Registers a Google Benchmark for each row, in which each repetition is one sample.
class Sweep : Immovable {
 public:
  /// Precondition: it outlives the running of the benchmarks.
  Sweep(const Worker& worker, const Engine& engine, const Rig& rig, const std::vector<Row>& rows);

  /// Precondition: the benchmarks have run.
  ExitCode finish();

 private:
  void run(benchmark::State& state, const Row& row);
  Sample take_sample(const Row& row);
  void report_current();

  const Worker& worker_;
  const Engine& engine_;
  const Rig& rig_;
  Stopwatch watch_;
  Seconds check_time_{};
  std::map<Outcome, int> outcomes_;
  // A benchmark's repetitions share one trial, and are reported together.
  std::unique_ptr<Trial> trial_;
  std::optional<Measurement> current_;
};

}  // namespace gpuvet::bench
