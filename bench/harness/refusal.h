#pragma once

#include "bench/harness/rows.h"

namespace gpuvet::bench {

/// The check of a row that threw `refusal`: a skip, unless a healthy library would have run it.
CaseResult judge_refusal(const Row& row, const Unsupported& refusal, const GemmContext& engine);

}  // namespace gpuvet::bench
