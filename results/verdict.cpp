#include "results/verdict.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text.h"

namespace gpuvet {

bool is_extra(const Result& result, const Run& run) {
  const std::vector<std::string>& dtypes = result.settings.dtypes;
  const bool only_fp8 = !dtypes.empty() && std::ranges::all_of(dtypes, [](const auto& name) {
    return name.starts_with("e4m3") || name.starts_with("e5m2");
  });
  const auto rank = [&](const Run& one) {
    return !one.kernels.empty() ? 2 : one.target.name.ends_with("blaslt") == only_fp8 ? 0 : 1;
  };
  const auto names_it = [&](const std::string& word) {
    return word.substr(0, word.find('@')) == run.target.name;
  };
  return std::ranges::any_of(result.runs,
                             [&](const Run& other) { return rank(other) < rank(run); }) &&
         std::ranges::none_of(result.settings.targets, names_it);
}

namespace {

/// Whether a stage was asked for and got nowhere, or no stage had anything to do.
bool is_idle(const Run& run) {
  const auto skipped = [](const CaseResult& check) { return check.outcome == Outcome::skipped; };
  const bool no_case_ran = std::ranges::all_of(run.cases, skipped);
  // The probes that follow a sweep's GEMMs do not stand in for them.
  const bool has_gemms = std::ranges::any_of(run.measurements, &Measurement::is_plain_gemm);
  const bool nothing_timed = std::ranges::all_of(run.measurements, [&](const Measurement& m) {
    return skipped(m.check) || (has_gemms && !m.is_plain_gemm());
  });
  return (no_case_ran && (nothing_timed || !run.cases.empty())) ||
         (nothing_timed && !run.measurements.empty());
}

/// Some suites pass whatever a user's GEMM does.
bool declined_everything(const Run& run) {
  const auto multiplies = [](const CaseResult& check) {
    return std::ranges::none_of(std::array{"arguments.", "device.", "loader"},
                                [&](const char* suite) { return check.id.starts_with(suite); });
  };
  return run.is_users_own() && std::ranges::any_of(run.cases, multiplies) &&
         std::ranges::none_of(run.cases, [&](const CaseResult& check) {
           return multiplies(check) && check.outcome != Outcome::skipped;
         });
}

}  // namespace

ExitCode graver(ExitCode first, ExitCode second) {
  const auto gravity = [](ExitCode code) {
    return code == ExitCode::incomplete ? 1 : 2 * static_cast<int>(code);
  };
  return std::ranges::max(first, second, {}, gravity);
}

std::string clean_reason(std::size_t known_failures) {
  return "nothing wrong found" +
         (known_failures > 0 ? " but " + count_of(known_failures, "known failure") : "");
}

Verdict verdict_of(const Result& result) {
  std::vector<std::string> missing;
  std::vector<std::string> failing;
  for (const auto& [target, required, problem, failed] : result.unusable) {
    const std::string name = to_string(target);
    if (required && std::ranges::count(missing, name) == 0) {
      missing.push_back(name);
    } else if (!required &&
               (problem.code == problem_code::crashed || problem.code == problem_code::timed_out)) {
      failing.push_back(fmt::format("{} {} while loading", name, problem.code));
    }
  }
  std::vector<std::string> idle;
  std::size_t known = 0;
  for (const Run& run : result.runs) {
    known += count(all_checks(run), Outcome::known);
    if (const std::size_t failures = count(all_checks(run), Outcome::failed); failures > 0) {
      failing.push_back(fmt::format("{} on {}", count_of(failures, "failure"), run.label));
    } else if ((is_idle(run) || declined_everything(run)) && !is_extra(result, run)) {
      idle.push_back(run.label);
    }
  }
  const bool has_findings = !failing.empty();
  if (!result.incomplete.empty()) {
    failing.push_back(result.incomplete);
  }
  if (!missing.empty()) {
    failing.insert(failing.begin(), fmt::format("required but unusable: {}", join(missing, ", ")));
    return {ExitCode::unavailable, join(failing, "; ")};
  }
  if (!failing.empty()) {
    return {has_findings ? ExitCode::finding : ExitCode::incomplete, join(failing, "; ")};
  }
  if (result.runs.empty()) {
    return {ExitCode::unavailable, "no target is usable"};
  }
  if (!idle.empty()) {
    return {ExitCode::unavailable,
            fmt::format("a whole stage was skipped on {}", join(idle, ", "))};
  }
  return {ExitCode::ok, clean_reason(known)};
}

}  // namespace gpuvet
