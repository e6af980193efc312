#include "results/verdict/verdict.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/verdict/comparison_objections.h"

namespace gpuvet {
namespace {

ExitCode exit_code_of(Cause cause) {
  switch (cause) {
    case Cause::failure:
    case Cause::regression: return ExitCode::finding;
    case Cause::unusable:
    case Cause::unsupported:
    case Cause::no_baseline: return ExitCode::unavailable;
    default: return ExitCode::incomplete;
  }
}

/// The causes stored in a conclusion. Earlier releases stored none, so the exit code decides.
std::vector<Cause> causes_of(const Conclusion& conclusion) {
  std::vector<Cause> causes;
  for (const auto& [cause, name] : names_of(Cause{})) {
    if (std::ranges::count(conclusion.causes, name) > 0) {
      causes.push_back(cause);
    }
  }
  const auto code = static_cast<ExitCode>(conclusion.exit_code);
  if (causes.empty() && code != ExitCode::ok) {
    causes = {code == ExitCode::unavailable  ? Cause::no_baseline
              : code == ExitCode::incomplete ? Cause::not_comparable
                                             : Cause::regression};
  }
  return causes;
}

}  // namespace

bool Verdict::has(Cause cause) const {
  return std::ranges::count(objections, cause, &Objection::cause) > 0;
}

Verdict decide(std::vector<Objection> objections, std::string coverage) {
  if (objections.empty()) {
    return {ExitCode::ok, std::move(coverage)};
  }
  std::ranges::stable_sort(objections, {}, &Objection::cause);
  std::vector<std::string> texts;
  for (const Objection& issue : objections) {
    append_new(texts, issue.text);
  }
  return {exit_code_of(objections.front().cause), join(texts, "; "), std::move(objections)};
}

Verdict verdict_of(const Result& result, const Comparison* comparison) {
  std::vector<Objection> objections = objections_to(result);
  if (comparison != nullptr) {
    append_all(objections, objections_to(*comparison));
  }
  return decide(std::move(objections), describe_coverage(result.runs, comparison));
}

Conclusion to_conclusion(const Verdict& verdict) {
  Conclusion conclusion{static_cast<int>(verdict.code), verdict.reason};
  for (const Objection& issue : verdict.objections) {
    append_new(conclusion.causes, std::string(name_of(issue.cause)));
  }
  return conclusion;
}

Verdict stored_verdict(const Result& result) {
  const Conclusion& conclusion = result.conclusion;
  if (conclusion.empty()) {
    return verdict_of(result);
  }
  std::vector<Objection> objections = objections_to(result);
  if (conclusion.exit_code != 0) {  // The stored reason already includes these issues' text.
    for (Objection& issue : objections) {
      issue.text = conclusion.reason;
    }
  }
  for (const Cause cause : causes_of(conclusion)) {
    objections.push_back({cause, conclusion.reason});
  }
  return decide(std::move(objections), conclusion.reason);
}

std::string describe(const Verdict& verdict, bool simulated) {
  const char* const word = verdict.code == ExitCode::ok            ? "PASS"
                           : verdict.code == ExitCode::unavailable ? "UNAVAILABLE"
                           : verdict.code == ExitCode::incomplete  ? "INCOMPLETE"
                                                                   : "FAIL";
  return fmt::format("{}{}: {}", word, simulated ? " (simulated)" : "", verdict.reason);
}

}  // namespace gpuvet
