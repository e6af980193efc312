#pragma once

// What a sweep and `ab` share.

#include "runner/supervisor/plan.h"

namespace gpuvet {

void record_settings(const SweepRequest& request, Settings& settings);

/// A worker for the cases that the settings name, without those that the run has given up.
WorkerJob bench_job(const Run& run, const Settings& settings, Timeout timeout);

/// Adds what a worker says to the run. One bad round voids them all: no time stands for a call that
/// is sometimes wrong.
void take_measurement(const Message& message, int round, Run& run);

/// Says of each timed row which shape or type that the user named it is for.
void mark_requested(const SweepRequest& request, Run& run);

/// Such as "up to 1:05 left".
std::string describe_time_left(Seconds left);

}  // namespace gpuvet
