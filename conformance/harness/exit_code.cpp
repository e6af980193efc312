#include "conformance/harness/exit_code.h"

#include <set>

#include <fmt/format.h>

#include "core/lists.h"

namespace gpuvet::conformance {

std::vector<std::string> unchecked_work(const std::vector<CaseResult>& cases, bool is_optional) {
  std::set<std::string> settled{""};
  for (const CaseResult& result : cases) {
    if (result.outcome != Outcome::skipped) {
      settled.insert(result.requested);
    }
  }
  std::vector<std::string> lines;
  for (const CaseResult& result : cases) {
    if (result.skip_reason == SkipReason::not_run) {
      append_new(lines, result.message);
    } else if ((result.is_applicable() || !is_optional) &&
               settled.insert(result.requested).second) {
      lines.push_back(fmt::format("{} was not checked: {}", result.requested, result.message));
    }
  }
  return lines;
}

ExitCode exit_code_of(const std::vector<CaseResult>& cases, bool is_optional) {
  return count(cases, Outcome::failed) > 0             ? ExitCode::finding
         : !unchecked_work(cases, is_optional).empty() ? ExitCode::incomplete
         : count(cases, Outcome::passed) > 0           ? ExitCode::ok
                                                       : ExitCode::skipped;
}

}  // namespace gpuvet::conformance
