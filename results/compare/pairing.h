#pragma once

// Which old run a new one is compared with.

#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// How well an old run stands for a new one: 0 not at all, and higher is better.
int match_score(const Run& old_run, const Run& new_run);

/// Whether both are one sweep of one target and pin on one device.
bool replaces(const Run& newer, const Run& older);

/// Whether both name one card. Without a UUID there is no telling.
bool is_same_card(const Run& first, const Run& second);

/// Whether neither the MIG profile nor the power limit is known to differ.
bool has_same_setup(const Run& first, const Run& second);

/// Every run of every result, in order.
std::vector<RunOfResult> runs_in(const std::vector<Result>& results);

/// The likest old run, and of equals the first; null pointers if there is none. It is of other
/// hardware only if no new run has that hardware, as when two machines are compared on purpose.
RunOfResult best_match(const std::vector<Result>& old_results, const Result& new_result,
                       const Run& new_run);

}  // namespace gpuvet
