#pragma once

#include <string>
#include <vector>

#include "worker/worker.h"

namespace gpuvet::conformance {

/// The only suite that runs without a working target.
inline constexpr std::string_view loader_suite = "loader";

inline constexpr std::string_view layer_suite = "layer";

/// False if the suite needs GEMMs and the target runs layers, or the other way round. Such a suite
/// is neither listed nor run, even if the user names it.
bool has_suite(const Target& target, std::string_view suite);

/// The suites that do not apply to a target. Their cases are omitted rather than skipped.
std::vector<std::string> inapplicable_suites(const Target& target);

/// Returns the ids of the cases to run, and narrows GoogleTest's filter to them. They match both
/// --suite and the filter, and the supervisor has no result for them yet.
std::vector<std::string> select_cases(const Worker& worker);

}  // namespace gpuvet::conformance
