#include "results/verdict/ggml_coverage.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/device/ggml_target.h"

namespace gpuvet {
namespace {

bool has_declined_calls(const CaseResult& check) {
  return check.skip_reason == SkipReason::declined || check.problems_left_out > 0;
}

}  // namespace

std::string describe_declined_calls(const std::vector<Run>& runs) {
  std::map<std::string, std::size_t> by_backend;
  for (const Run& run : runs) {
    if (is_ggml_backend(run.target)) {
      by_backend[run.target.name] += std::ranges::count_if(library_checks(run), has_declined_calls);
    }
  }
  std::string text;
  for (const auto& [backend, checks] : by_backend) {
    if (checks > 0) {
      text += fmt::format("; {} declined calls in {}", backend, count_of(checks, "check"));
    }
  }
  return text;
}

std::string describe_unusable_backends(const Result& result) {
  std::vector<std::string> names;
  bool leaves_only_cpu = false;
  for (const UnusableTarget& unusable : result.unusable) {
    if (!is_ggml_backend(unusable.target) || unusable.is_warning()) {
      continue;
    }
    std::vector<const Run*> siblings;
    for (const Run& run : result.runs) {
      if (is_ggml_backend(run.target) && run.target.pin == unusable.target.pin) {
        siblings.push_back(&run);
      }
    }
    const auto any = [&](const auto& test) { return std::ranges::any_of(siblings, test); };
    if (!any([&](const Run* run) { return run->target == unusable.target; })) {
      append_new(names, unusable.target.name);
      leaves_only_cpu =
          leaves_only_cpu ||
          (!siblings.empty() && is_ggml_gpu_backend(unusable.target) &&
           !any([](const Run* run) { return run->device().kind != DeviceKind::cpu; }));
    }
  }
  return names.empty()
             ? ""
             : fmt::format("; {} {} unusable{}", join(names, ", "), names.size() > 1 ? "are" : "is",
                           leaves_only_cpu ? ", so llama.cpp would run on the CPU instead" : "");
}

}  // namespace gpuvet
