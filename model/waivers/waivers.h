#pragma once

// A waiver marks a failure as known and accepted. docs/reference/waivers.md describes the file.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/os/files.h"
#include "model/gemm_problem.h"
#include "model/result/result.h"

namespace gpuvet {

/// An inclusive range.
struct SizeRange {
  std::optional<std::int64_t> min;
  std::optional<std::int64_t> max;
};

/// Limits on a problem's sizes, by the names that limited_sizes() uses.
using SizeLimits = std::map<std::string, SizeRange>;

/// Returns the sizes that a waiver can limit. They are those of the problem's column-major form,
/// which is what a GPU library receives.
std::map<std::string, std::int64_t> limited_sizes(const GemmProblem& problem);

/// An empty field matches everything.
struct Waiver {
  std::string target;  // Names, separated by '|'.
  std::string from_version;
  std::string to_version;
  std::string except_versions;  // This and the next four hold wildcard patterns, separated by '|'.
  std::string device;
  std::string build;
  std::string cases;
  std::string problems;
  SizeLimits limits;
  std::string finding;  // Finding classes, separated by '|'.
  std::string reason;
  std::string source;
  std::string expires;  // The last day on which it applies.
  /// A pattern for the name of a library under the target's own, such as a Vulkan driver, and an
  /// inclusive range of its version.
  std::string driver;
  std::string driver_from_version;
  std::string driver_to_version;
  bool shipped = false;  // True if it comes with gpuvet.

  /// True if the waiver covers only some of a case's problems.
  bool names_problems() const { return !problems.empty() || !limits.empty(); }
};

/// Throws UsageError that names the field.
std::vector<Waiver> parse_waivers(std::string_view text);

/// Formats a one-line waiver file that holds just this waiver.
std::string to_waiver_file(const Waiver& waiver);

/// Returns the user's waivers, then gpuvet's own. Throws UsageError that names the file.
std::vector<Waiver> load_waivers(const RunConfig& config);

/// Returns the waivers that apply to this stack and have not expired. `today` is YYYY-MM-DD.
std::vector<Waiver> waivers_for(const std::vector<Waiver>& waivers, const std::string& target,
                                const DeviceStack& device_stack, const std::string& today);

/// Returns the first active waiver that covers this failure, or null. A waiver that is limited to
/// some problems does not cover a failure whose problem is unknown.
const Waiver* find_waiver(const std::vector<Waiver>& active, const std::string& case_id,
                          const std::string& finding, const std::optional<GemmProblem>& problem);

/// Changes a failure to Outcome::known if an active waiver covers it.
void waive(CaseResult& result, const std::vector<Waiver>& active,
           const std::optional<GemmProblem>& problem);

/// As above, taking the problem from a measurement's id, or from a crash's replay id.
void waive(CaseResult& result, const std::vector<Waiver>& active);

/// Returns a notice for each expired waiver of this run's stack. If `all_cases_ran`, also for each
/// user waiver whose cases now pass or that matches no case.
std::vector<std::string> review_waivers(const std::vector<Waiver>& waivers, const Run& run,
                                        const std::string& today, bool all_cases_ran);

}  // namespace gpuvet
