#pragma once

// Runs a sweep under Google Benchmark. Each repetition is one sample.

#include "bench/harness/benchmark_runner.h"

namespace gpuvet::bench {

/// Google Benchmark keeps pointers into `arguments`. Throws UsageError for an unknown flag.
void initialize_google_benchmark(std::vector<std::string>& arguments);

/// Returns false if --benchmark_filter matches nothing.
bool run_google_benchmark(const std::vector<Benchmark>& sweep, BenchmarkRunner& runner,
                          const DeviceStack& device_stack, bool silently);

}  // namespace gpuvet::bench
