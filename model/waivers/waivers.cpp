#include "model/waivers/waivers.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "core/text/wildcard.h"
#include "model/problem_id.h"

namespace gpuvet {
namespace {

/// `blas@PATH` may be any library, which then says its own name.
constexpr std::string_view any_blas_target = "blas";

bool fits(const std::string& pattern, const std::string& text) {
  return pattern.empty() ||
         std::ranges::any_of(split(to_lower(pattern), '|'), [&](const std::string& one) {
           return matches_pattern(std::string(trim(one)), to_lower(text));
         });
}

/// "12.4" as the last version includes 12.4.5.
bool covers_version(const Waiver& waiver, const std::string& version) {
  if (!waiver.except_versions.empty() && fits(waiver.except_versions, version)) {
    return false;
  }
  const std::string& last = waiver.to_version;
  return (waiver.from_version.empty() && last.empty()) ||
         (!version.empty() && !version_less(version, waiver.from_version) &&
          (last.empty() || !version_less(last, version) || version.starts_with(last + '.')));
}

/// The library whose version and build the waiver is about; null if it is for another target.
const LibraryInfo* waived_library(const Waiver& waiver, const std::string& target,
                                  const std::vector<LibraryInfo>& libraries) {
  for (const std::string& word : split(waiver.target, '|')) {
    const std::string_view name = trim(word);
    // Where one library is only a front for another of its name, the later has the version.
    const auto named =
        std::find_if(libraries.rbegin(), libraries.rend(),
                     [&](const LibraryInfo& one) { return to_lower(one.name) == name; });
    if (named != libraries.rend() && (name == target || target == any_blas_target)) {
      return &*named;
    }
    if (name == target && !libraries.empty()) {
      return &libraries.front();
    }
  }
  return nullptr;
}

bool concerns(const Waiver& waiver, const std::string& target, const DeviceStack& device_stack) {
  const LibraryInfo* const library = waived_library(waiver, target, device_stack.stack.libraries);
  const DeviceInfo& device = device_stack.device;
  return library != nullptr && !(waiver.shipped && device_stack.stack.simulated) &&
         covers_version(waiver, library->version) && fits(waiver.build, library->build) &&
         (fits(waiver.device, device.name) || fits(waiver.device, device.architecture) ||
          fits(waiver.device, device.uuid));
}

bool has_expired(const Waiver& waiver, const std::string& today) {
  return !waiver.expires.empty() && waiver.expires < today;
}

bool covers_problem(const Waiver& waiver, const std::optional<GemmProblem>& problem) {
  return !waiver.names_problems() || (problem && is_within(*problem, waiver.limits) &&
                                      fits(waiver.problems, problem_id(*problem)));
}

std::optional<GemmProblem> spelled_problem(const CaseResult& result) {
  const std::string& id =
      result.finding == finding_class::crash && !result.replay.empty() ? result.replay : result.id;
  if (id == result.id && !id.starts_with(gemm_prefix)) {
    return std::nullopt;
  }
  try {
    return parse_problem(id.substr(id.find('/') + 1));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Waiver> waivers_for(const std::vector<Waiver>& waivers, const std::string& target,
                                const DeviceStack& device_stack, const std::string& today) {
  std::vector<Waiver> in_force;
  std::ranges::copy_if(waivers, std::back_inserter(in_force), [&](const Waiver& waiver) {
    return concerns(waiver, target, device_stack) && !has_expired(waiver, today);
  });
  return in_force;
}

const Waiver* find_waiver(const std::vector<Waiver>& in_force, const std::string& case_id,
                          const std::string& finding, const std::optional<GemmProblem>& problem) {
  const auto waiver = std::ranges::find_if(in_force, [&](const Waiver& one) {
    return fits(one.finding, finding) && fits(one.cases, case_id) && covers_problem(one, problem);
  });
  return waiver == in_force.end() ? nullptr : &*waiver;
}

void waive(CaseResult& result, const std::vector<Waiver>& in_force,
           const std::optional<GemmProblem>& problem) {
  if (result.outcome != Outcome::failed) {
    return;
  }
  if (const Waiver* const waiver = find_waiver(in_force, result.id, result.finding, problem)) {
    result.outcome = Outcome::known;
    result.waiver = waiver->reason + (waiver->source.empty() ? "" : " (" + waiver->source + ")");
  }
}

void waive(CaseResult& result, const std::vector<Waiver>& in_force) {
  if (result.outcome == Outcome::failed) {
    waive(result, in_force, spelled_problem(result));
  }
}

std::vector<std::string> review_waivers(const std::vector<Waiver>& waivers, const Run& run,
                                        const std::string& today, bool all_cases_ran) {
  std::vector<std::string> notices;
  for (const Waiver& waiver : waivers) {
    const auto is_named = [&](const CaseResult& c) { return fits(waiver.cases, c.id); };
    // A case shows only one of its failures, so any of them may hide the use of this waiver.
    const auto is_used = [&](const CaseResult& c) { return is_named(c) && has_failed(c); };
    const auto passes = [&](const CaseResult& c) {
      return is_named(c) && c.outcome == Outcome::passed;
    };
    if (!concerns(waiver, run.target.name, run.device_stack)) {
      continue;
    }
    if (has_expired(waiver, today)) {
      notices.push_back(
          fmt::format("expired waiver: that of {} ended on {}", waiver.cases, waiver.expires));
    } else if (all_cases_ran && !waiver.shipped && std::ranges::none_of(run.cases, is_used) &&
               std::ranges::any_of(run.cases, passes)) {
      notices.push_back(
          fmt::format("stale waiver: {} now passes, despite: {}", waiver.cases, waiver.reason));
    } else if (all_cases_ran && !waiver.shipped && !waiver.cases.starts_with(gemm_prefix) &&
               std::ranges::none_of(run.cases, is_named)) {
      notices.push_back(
          fmt::format("unused waiver: no case of this tier matches {}", waiver.cases));
    }
  }
  return notices;
}

}  // namespace gpuvet
