#pragma once

#include <optional>
#include <string>

#include "reference/inputs.h"

namespace gpuvet::conformance {

/// Where the operands lie in their buffers.
enum class Placement {
  aligned,    // The aligned and unaligned placements have guard zones on both sides.
  unaligned,  // All the matrices start one element past an aligned address.
  a_unaligned,
  b_unaligned,
  c_unaligned,  // And D.
  at_start,     // At the buffer's first byte. On a CPU, a guard page precedes it.
  at_end,
  shared,  // Aligned, with B at the same address as A.
};

constexpr EnumNames<Placement, 8> names_of(Placement /*tag*/) {
  return {{{Placement::aligned, "aligned"},
           {Placement::unaligned, "unaligned"},
           {Placement::a_unaligned, "a_unaligned"},
           {Placement::b_unaligned, "b_unaligned"},
           {Placement::c_unaligned, "c_unaligned"},
           {Placement::at_start, "at_start"},
           {Placement::at_end, "at_end"},
           {Placement::shared, "shared"}}};
}

/// One checked GEMM. Together with the run's seed, it determines the operands exactly.
struct GemmTestCase {
  GemmProblem problem;
  Values values = Values::small_integers;
  Placement placement = Placement::aligned;
  int algorithm = 1;  // The position, from 1, in an Lt library's list of suggestions.

  bool operator==(const GemmTestCase&) const = default;
};

/// Explains why the values, placement or algorithm do not suit the problem. Empty if they do.
std::string_view incompatibility(const GemmTestCase& test);

/// Returns the problem with `change` applied to each of its groups.
GemmProblem with_each_group(const GemmProblem& problem, const auto& change) {
  std::vector<GemmProblem> groups = groups_of(problem);
  std::ranges::for_each(groups, change);
  return join_groups(std::move(groups));
}

/// The number of elements from the first of one matrix of the batch to its last.
std::int64_t matrix_extent(MatrixView view);

inline constexpr std::string_view custom_suite = "custom";

/// The id of the case that runs only `test`, such as "custom.exact_at_end/f64_col_NT_3x2x1".
std::string id_of(const GemmTestCase& test);

/// The parts of "custom.CHECK/PROBLEM".
struct CustomId {
  std::string check;
  GemmProblem problem;
};

/// Returns nullopt for a wildcard pattern or another suite's id. Throws UsageError if invalid.
std::optional<CustomId> split_custom_id(const std::string& id);

/// Like split_custom_id(), and also returns nullopt for a layer.
std::optional<GemmTestCase> parse_test_case_id(const std::string& id);

}  // namespace gpuvet::conformance
