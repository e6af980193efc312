#pragma once

// Failures that are known and accepted. docs/reference/waivers.md describes the file.

#include <string>
#include <vector>

#include "core/os/files.h"
#include "model/result/result.h"
#include "model/waivers/waiver_limits.h"

namespace gpuvet {

/// What is empty is not narrowed.
struct Waiver {
  std::string target;  // Names, separated by '|'.
  std::string from_version;
  std::string to_version;
  std::string except_versions;  // Patterns, like the next four.
  std::string device;
  std::string build;
  std::string cases;
  std::string problems;
  SizeLimits limits;
  std::string finding;  // Classes, separated by '|'.
  std::string reason;
  std::string source;
  std::string expires;  // Its last day.
  bool shipped = false;

  /// True if it covers only some of a case's problems.
  bool names_problems() const { return !problems.empty() || !limits.empty(); }
};

/// Throws UsageError that names the field.
std::vector<Waiver> parse_waivers(std::string_view text);

/// One line that parse_waivers() reads back.
std::string to_waiver_file(const Waiver& waiver);

/// The user's, and then those that gpuvet ships. Throws UsageError that names the file.
std::vector<Waiver> load_waivers(const RunConfig& config);

/// Those that concern this stack and have not expired by `today`, which is written 2026-01-31.
std::vector<Waiver> waivers_for(const std::vector<Waiver>& waivers, const std::string& target,
                                const DeviceStack& device_stack, const std::string& today);

/// The first of `in_force` that covers a failure of this class; null if none does. A waiver that
/// names problems does not cover a failure whose problem is unknown.
const Waiver* find_waiver(const std::vector<Waiver>& in_force, const std::string& case_id,
                          const std::string& finding, const std::optional<GemmProblem>& problem);

/// Makes a failure known if one of `in_force` covers it.
void waive(CaseResult& result, const std::vector<Waiver>& in_force,
           const std::optional<GemmProblem>& problem);

/// The same for a result that spells its problem: a timed row in its id, and a crash in its replay.
void waive(CaseResult& result, const std::vector<Waiver>& in_force);

/// A line for each waiver of this run's stack that has expired and, if `all_cases_ran`, for each of
/// the user's whose cases now pass.
std::vector<std::string> review_waivers(const std::vector<Waiver>& waivers, const Run& run,
                                        const std::string& today, bool all_cases_ran);

}  // namespace gpuvet
