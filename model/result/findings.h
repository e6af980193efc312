#pragma once

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// Failed or known cases that seem to have one cause.
struct Finding {
  CaseResult example;  // The first of them.
  std::vector<std::string> ids;
};

/// Makes one result of two for the same case: the graver, or the first if they are equally grave,
/// with the problems that either left out.
void merge_into(CaseResult& merged, const CaseResult& later);

/// Failures first.
std::vector<Finding> findings_of(const Run& run);

/// Such as "812 passed, 0 failed, 40 skipped". Cases that are not applicable are not counted.
std::string describe_counts(const std::vector<CaseResult>& cases);

/// A line for each reason why cases were skipped, advisory or only partly run, with their number.
/// Then the waiver notices, the workers' notes and the timing conditions.
std::vector<std::string> remarks_on(const Run& run);

/// Such as "FAILED wrong-result in 12 cases: wrong values, only with f64".
std::string headline(const Finding& finding);

/// The example's message, the cases, the waiver, the card, and the replay command; a line each.
std::string evidence(const Result& result, const Run& run, const Finding& finding);

/// The command that makes this conformance case or measurement fail again; empty if there is none.
/// It names gpuvet by its full path.
std::string replay_command(const Result& result, const Run& run, const CaseResult& failure);

}  // namespace gpuvet
