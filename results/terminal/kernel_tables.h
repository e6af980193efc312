#pragma once

// What the reports say of our own kernels.

#include <optional>

#include "core/text/text_table.h"
#include "model/result/result.h"

namespace gpuvet {

/// The rows of the occupancy and driver sweeps; nothing if the run has none.
std::optional<TextTable> tabulate_probes(const Run& run);

std::optional<TextTable> tabulate_kernels(const Run& run);

/// Such as "gpuvet_copy and 2 more, from nvrtc (NVRTC 13.0)"; empty if the run has none.
std::string summarise_kernels(const Run& run);

/// Each of them once, however many kernels and devices it concerns.
std::vector<std::string> kernel_warnings(const Result& result);

/// For the kernels that both runs have: a change of compiler, registers, shared memory or spills.
std::vector<std::string> kernel_changes(const Run& before, const Run& after);

}  // namespace gpuvet
