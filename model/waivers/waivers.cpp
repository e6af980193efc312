#include "model/waivers/waivers.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"
#include "core/text/wildcard.h"
#include "model/problem_id.h"

namespace gpuvet {
namespace {

/// `blas@PATH` can load any BLAS, so waivers match it by the name that the library reports.
constexpr std::string_view any_blas_target = "blas";

bool matches_waiver_pattern(const std::string& pattern, const std::string& text) {
  return pattern.empty() ||
         std::ranges::any_of(split(to_lower(pattern), '|'), [&](const std::string& one) {
           return matches_pattern(std::string(trim(one)), to_lower(text));
         });
}

/// An empty limit is no limit. A `last` of "12.4" includes 12.4.5.
bool is_in_range(const std::string& version, const std::string& first, const std::string& last) {
  return (first.empty() && last.empty()) ||
         (!version.empty() && !version_less(version, first) &&
          (last.empty() || !version_less(last, version) || version.starts_with(last + '.')));
}

bool covers_version(const Waiver& waiver, const std::string& version) {
  return (waiver.except_versions.empty() ||
          !matches_waiver_pattern(waiver.except_versions, version)) &&
         is_in_range(version, waiver.from_version, waiver.to_version);
}

/// A wide pattern may match other libraries too, whose versions must not stand in for the driver's.
bool covers_driver(const Waiver& waiver, std::vector<LibraryInfo> libraries) {
  std::erase_if(libraries, [&](const LibraryInfo& library) {
    return !matches_waiver_pattern(waiver.driver, library.name);
  });
  return waiver.driver.empty() ||
         (!libraries.empty() && std::ranges::all_of(libraries, [&](const LibraryInfo& library) {
           return is_in_range(library.version, waiver.driver_from_version,
                              waiver.driver_to_version);
         }));
}

/// Returns the library that the waiver's version and build refer to, or null for another target.
const LibraryInfo* waived_library(const Waiver& waiver, const std::string& target,
                                  const std::vector<LibraryInfo>& libraries) {
  for (const std::string& word : split(waiver.target, '|')) {
    const std::string_view name = trim(word);
    // If a library forwards to another of the same name, the later one has the real version.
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

bool waiver_applies_to(const Waiver& waiver, const std::string& target,
                       const DeviceStack& device_stack) {
  const LibraryInfo* const library = waived_library(waiver, target, device_stack.stack.libraries);
  const DeviceInfo& device = device_stack.device;
  return library != nullptr && !(waiver.shipped && device_stack.stack.simulated) &&
         covers_version(waiver, library->version) &&
         covers_driver(waiver, device_stack.stack.libraries) &&
         matches_waiver_pattern(waiver.build, library->build) &&
         (matches_waiver_pattern(waiver.device, device.name) ||
          matches_waiver_pattern(waiver.device, device.architecture) ||
          matches_waiver_pattern(waiver.device, device.uuid));
}

bool has_expired(const Waiver& waiver, const std::string& today) {
  return !waiver.expires.empty() && waiver.expires < today;
}

bool is_within(const GemmProblem& problem, const SizeLimits& limits) {
  const auto sizes = limited_sizes(problem);
  return std::ranges::all_of(limits, [&](const auto& limit) {
    const std::int64_t size = sizes.at(limit.first);
    return size >= limit.second.min.value_or(size) && size <= limit.second.max.value_or(size);
  });
}

bool covers_problem(const Waiver& waiver, const std::optional<GemmProblem>& problem) {
  return !waiver.names_problems() ||
         (problem && is_within(*problem, waiver.limits) &&
          matches_waiver_pattern(waiver.problems, problem_id(*problem)));
}

std::optional<GemmProblem> problem_of_case(const CaseResult& result) {
  const std::string& id =
      result.finding == finding_class::crash && !result.replay.empty() ? result.replay : result.id;
  if (id == result.id && !id.starts_with(gemm_prefix) &&
      !id.starts_with(health_case::gemm_prefix)) {
    return std::nullopt;
  }
  try {
    return parse_problem(id.substr(id.find('/') + 1));
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

std::map<std::string, std::int64_t> limited_sizes(const GemmProblem& problem) {
  const GemmProblem p = as_column_major(problem);
  const auto input_bytes = static_cast<std::int64_t>(format_of(input_of(p.dtype)).bytes);
  const auto output_bytes = static_cast<std::int64_t>(format_of(output_of(p.dtype)).bytes);
  const auto matrix_elements = [](const MatrixView& view) {
    return view.outer_size() * view.storage.ld;
  };
  const auto alignment = [](std::int64_t size) { return size & -size; };
  const Storage d = p.view_d().storage;
  const std::int64_t input_ld = std::max(p.a.ld, p.b.ld);
  const std::int64_t output_ld = std::max(p.c.ld, d.ld);
  const std::int64_t stride =
      std::max({p.a.batch_stride, p.b.batch_stride, p.c.batch_stride, d.batch_stride});
  return {{"m", p.shape.m},
          {"n", p.shape.n},
          {"k", p.shape.k},
          {"m_alignment", alignment(p.shape.m)},
          {"n_alignment", alignment(p.shape.n)},
          {"k_alignment", alignment(p.shape.k)},
          {"batch", p.batch},
          {"experts", p.layer.experts},
          {"experts_used", p.layer.experts > 0 ? p.layer.experts_used : 0},
          {"broadcast", p.layer.broadcast},
          {"sequences", p.layer.sequences},
          {"ld", std::max(input_ld, output_ld)},
          {"ld_bytes", std::max(input_ld * input_bytes, output_ld * output_bytes)},
          {"stride", p.batch > 1 ? stride : 0},
          {"elements", std::max({matrix_elements(p.view_a()), matrix_elements(p.view_b()),
                                 matrix_elements(p.view_c()), matrix_elements(p.view_d())})}};
}

std::vector<Waiver> waivers_for(const std::vector<Waiver>& waivers, const std::string& target,
                                const DeviceStack& device_stack, const std::string& today) {
  std::vector<Waiver> active;
  std::ranges::copy_if(waivers, std::back_inserter(active), [&](const Waiver& waiver) {
    return waiver_applies_to(waiver, target, device_stack) && !has_expired(waiver, today);
  });
  return active;
}

const Waiver* find_waiver(const std::vector<Waiver>& active, const std::string& case_id,
                          const std::string& finding, const std::optional<GemmProblem>& problem) {
  const auto waiver = std::ranges::find_if(active, [&](const Waiver& one) {
    return matches_waiver_pattern(one.finding, finding) &&
           matches_waiver_pattern(one.cases, case_id) && covers_problem(one, problem);
  });
  return waiver == active.end() ? nullptr : &*waiver;
}

void waive(CaseResult& result, const std::vector<Waiver>& active,
           const std::optional<GemmProblem>& problem) {
  if (result.outcome != Outcome::failed) {
    return;
  }
  if (const Waiver* const waiver = find_waiver(active, result.id, result.finding, problem)) {
    result.outcome = Outcome::known;
    result.waiver = waiver->reason + (waiver->source.empty() ? "" : " (" + waiver->source + ")");
  }
}

void waive(CaseResult& result, const std::vector<Waiver>& active) {
  if (result.outcome == Outcome::failed) {
    waive(result, active, problem_of_case(result));
  }
}

std::vector<std::string> review_waivers(const std::vector<Waiver>& waivers, const Run& run,
                                        const std::string& today, bool all_cases_ran) {
  std::vector<std::string> notices;
  for (const Waiver& waiver : waivers) {
    const auto is_named = [&](const CaseResult& c) {
      return matches_waiver_pattern(waiver.cases, c.id);
    };
    // A case reports only one of its failures, so any failure may hide the one that is waived.
    const auto is_used = [&](const CaseResult& c) { return is_named(c) && has_failed(c); };
    const auto passes = [&](const CaseResult& c) {
      return is_named(c) && c.outcome == Outcome::passed;
    };
    if (!waiver_applies_to(waiver, run.target.name, run.device_stack)) {
      continue;
    }
    if (has_expired(waiver, today)) {
      notices.push_back(fmt::format("expired waiver: the waiver for {} ended on {}", waiver.cases,
                                    waiver.expires));
    } else if (all_cases_ran && !waiver.shipped && std::ranges::none_of(run.cases, is_used) &&
               std::ranges::any_of(run.cases, passes)) {
      notices.push_back(
          fmt::format("stale waiver: {} now passes, despite: {}", waiver.cases, waiver.reason));
    } else if (all_cases_ran && !waiver.shipped && !waiver.cases.starts_with(gemm_prefix) &&
               !waiver.cases.starts_with(health_case::prefix) &&
               std::ranges::none_of(run.cases, is_named)) {
      notices.push_back(
          fmt::format("unused waiver: no case of this tier matches {}", waiver.cases));
    }
  }
  return notices;
}

}  // namespace gpuvet
