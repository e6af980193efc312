#pragma once

// The tables of the terminal and the HTML report. A table with nothing to show has no rows at all.

#include "core/text/text_table.h"
#include "model/result/result.h"

namespace gpuvet {

/// A workload may have a thousand rows. Keeps the first few, and returns a line that says so.
std::string shorten_for_terminal(TextTable& table, const Result& result);

/// True if the measurement's type is a weight type.
bool is_layer(const Measurement& gemm);
bool has_layers(const Run& run);

/// Such as "solution 7 (choice 3), workspace 1.0 MiB". Empty if the library offered no choice.
/// For a layer, it names the buffer that held the weights.
std::string describe_algorithms(const Measurement& gemm);

/// The metrics of each GEMM in `run`. `runs` are all the runs of its result.
TextTable tabulate_timings(const Run& run, const std::vector<Run>& runs);

/// The metrics of each occupancy, driver and roof measurement in `run`.
TextTable tabulate_probes(const Run& run, const std::vector<Run>& runs);

/// The resources that each of gpuvet's own kernels uses.
TextTable tabulate_kernels(const Run& run);

/// A table of GFLOP/s for each data type, with a row for each shape and a column for each run.
/// Layers of every type share one table, which also has GB/s.
std::string describe_throughput(const Result& result);

}  // namespace gpuvet
