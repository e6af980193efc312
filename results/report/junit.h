#pragma once

#include <string>
#include <vector>

#include "results/result.h"

namespace gpuvet {

std::string junit_suite(const std::string& name, const std::vector<CaseResult>& cases);

/// `suites` is markup.
std::string junit_document(const std::string& suites);

}  // namespace gpuvet
