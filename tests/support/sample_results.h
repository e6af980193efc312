#pragma once

#include "model/result/result.h"

namespace gpuvet::test {

/// Made-up figures: a run with one passed case, and one measurement with a sample for each round.
Run sample_run(const std::string& target = "cublas",
               const std::vector<double>& round_times = {1000, 1002, 998, 1001, 999});

Result sample_result(std::vector<Run> runs = {sample_run()});

}  // namespace gpuvet::test
