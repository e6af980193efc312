#pragma once

#include "core/text/github_actions.h"
#include "results/changes/change_report.h"
#include "results/fleet/fleet.h"

namespace gpuvet {

/// The findings, which include sick cards, and the unusable targets that affect the verdict.
std::vector<Annotation> annotations_of(const Result& result);

/// The same, and then each run's regressions. Those of a history are only warnings.
std::vector<Annotation> annotations_of(const ChangeReport& report);

std::vector<Annotation> annotations_of(const fleet::Fleet& fleet);

}  // namespace gpuvet
