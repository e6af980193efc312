#pragma once

// The rows as Google Benchmarks, in which each repetition is one sample.

#include "bench/harness/sampler.h"

namespace gpuvet::bench {

/// It keeps pointers into the arguments. Throws UsageError.
void initialise_framework(std::vector<std::string>& arguments);

/// False if the user's filter matches no row.
bool run_benchmarks(const std::vector<Row>& rows, Sampler& sampler, const DeviceStack& device_stack,
                    bool silently);

}  // namespace gpuvet::bench
