#pragma once

#include <functional>

#include "model/result/result.h"

namespace gpuvet {

/// True only if the two are known to use different GPUs. A run on the CPU needs the whole host.
/// Both are among `runs`.
bool can_run_together(const Run& first, const Run& second, const std::vector<Run*>& runs);

/// The most of these runs that for_each_run has going at once.
int most_at_once(const std::vector<Run*>& runs, std::optional<std::int64_t> jobs);

/// Calls `work` for each run, on as many threads as can_run_together and `jobs` allow, and
/// otherwise in order. After an exception it starts no more, waits for the rest, and throws the
/// first.
void for_each_run(const std::vector<Run*>& runs, std::optional<std::int64_t> jobs,
                  const std::function<void(Run&)>& work);

}  // namespace gpuvet
