#include "results/verdict/ggml_coverage.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"

namespace gpuvet {
namespace {

bool has_declined_calls(const CaseResult& check) {
  return check.skip_reason == SkipReason::declined || check.problems_left_out > 0;
}

}  // namespace

std::string describe_declined_calls(const std::vector<Run>& runs) {
  std::map<std::string, std::size_t> by_backend;
  for (const Run& run : runs) {
    if (run.is_ggml()) {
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

std::string describe_compared_backend(const Result& result) {
  const auto run = std::ranges::find_if(result.runs, &Run::from_family);
  return is_in(result.settings.command, Cmd::ab | Cmd::bisect) && run != result.runs.end()
             ? "; compared " + run->target.name
             : "";
}

std::string describe_unusable_backends(const Result& result) {
  std::vector<std::string> names;
  bool leaves_only_cpu = false;
  for (const UnusableTarget& unusable : result.unusable) {
    if (unusable.ggml_role && std::ranges::count(result.runs, unusable.target, &Run::target) == 0 &&
        !unusable.is_warning()) {
      append_new(names, unusable.target.name);
      leaves_only_cpu = leaves_only_cpu || unusable.leaves_only_cpu;
    }
  }
  return names.empty()
             ? ""
             : fmt::format("; {} {} unusable{}", join(names, ", "), names.size() > 1 ? "are" : "is",
                           leaves_only_cpu ? ", so llama.cpp would run on the CPU instead" : "");
}

}  // namespace gpuvet
