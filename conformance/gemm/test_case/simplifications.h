#pragma once

// The changes that the shrinker tries.

#include <functional>
#include <set>
#include <vector>

#include "conformance/gemm/test_case/gemm_test_case.h"

namespace gpuvet::conformance {

using Change = std::function<void(GemmTestCase&)>;
/// Alternatives, simplest first. The first that keeps the failure is adopted.
using Alternatives = std::vector<Change>;

/// In units of cost_of() rather than seconds, so that every machine shrinks to the same result.
inline constexpr double shrinking_budget = 2e8;
double cost_of(const GemmProblem& problem);

/// Sizes to try: small ones, those near powers of two, and those with the same tile remainder.
std::set<std::int64_t> sizes_below(std::int64_t size);

/// Returns `problem` with each operand padded, broadcast or interleaved as it is in `old`.
GemmProblem with_padding_of(const GemmProblem& old, GemmProblem problem);

/// Changes one group's sizes or transposes, and keeps each operand's padding.
Change preserving_padding(std::size_t group, const std::function<void(GemmProblem&)>& change);

/// Everything to try but smaller sizes and fewer groups, for a problem with this many groups.
std::vector<Alternatives> simplifications(std::size_t groups);

}  // namespace gpuvet::conformance
