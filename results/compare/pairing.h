#pragma once

// Chooses the old run that a new one is compared with.

#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// How well `old_run` serves as a baseline for `new_run`. Higher is better, and 0 is no match.
int match_score(const Run& old_run, const Run& new_run);

/// True if the runs have the same sweep, target, pinned library and device.
bool replaces(const Run& newer, const Run& older);

/// True if the devices have the same UUID. False if either has none.
bool is_same_card(const Run& first, const Run& second);

/// True unless the MIG profile or the power limit is known to differ.
bool has_same_setup(const Run& first, const Run& second);

/// The target's own library, which is the first of its stack. Empty if the stack has none.
const LibraryInfo& main_library(const Run& run);

/// Every run of every result, in order.
std::vector<RunOfResult> runs_in(const std::vector<Result>& results);

/// The first old run with the highest match_score(), or null pointers if none matches. A run on
/// different hardware is chosen only if no new run has that hardware, as when two machines are
/// compared on purpose.
RunOfResult best_match(const std::vector<Result>& old_results, const Result& new_result,
                       const Run& new_run);

/// A line for each target that has fewer devices than in an old result of the same machine. That is
/// a result that a new run was paired with, or the latest one with the same host name. A baseline
/// store splits a result into its runs, so results with equal contexts count as one.
std::vector<std::string> find_lost_devices(const std::vector<RunOfResult>& pairs,
                                           const std::vector<const Result*>& old_results,
                                           const Result& new_result);

}  // namespace gpuvet
