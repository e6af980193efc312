#pragma once

#include "results/result.h"

namespace gpuvet {

bool is_extra(const Result& result, const Run& run);
struct Verdict {
  ExitCode code = ExitCode::ok;
  std::string reason;
};
ExitCode graver(ExitCode first, ExitCode second);
std::string clean_reason(std::size_t known_failures);
Verdict verdict_of(const Result& result);

}  // namespace gpuvet
