#pragma once

// The sides of `gpuvet ab`, and the steps of `gpuvet bisect`.

#include <string>
#include <vector>

#include "model/result/result.h"
#include "runner/supervisor/progress.h"

namespace gpuvet {

/// The file of the pinned Vulkan driver. Empty if the run uses none.
std::string pinned_vulkan_library(const Run& run, const DriverSettings& drivers);

/// Keeps only the first selected device of one target's survey. Of a family, it keeps the backend
/// that llama.cpp would use. It keeps no run if the target is unusable on any selected device, or
/// if an unusable GPU backend leaves a family on the CPU.
Result keep_one_run(Result result);

/// Surveys one target, and applies keep_one_run(). Throws UsageError.
Result survey_one(RunConfig config, const std::string& target, Progress& progress);

/// Like survey_one(), but a step may also be a Vulkan driver's manifest, to run --target on.
Result survey_step(RunConfig config, const std::string& step, Progress& progress);

/// Throws UsageError if the sides would not compare what the user meant: their families chose
/// different backends, their manifests loaded the same driver, or neither uses a pinned Vulkan
/// driver. Precondition: each has one run.
void check_comparable(const std::vector<Result>& sides);

}  // namespace gpuvet
