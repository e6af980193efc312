#pragma once

#include <optional>
#include <string>

#include "reference/inputs.h"

namespace gpuvet::conformance {

/// Where the operands lie in their buffers.
enum class Placement {
  aligned,    // Between guard zones, like the next four.
  unaligned,  // One element past that.
  a_unaligned,
  b_unaligned,
  c_unaligned,
  at_start,  // Against the buffer's first byte; on a host, a guard page comes before.
  at_end,
  shared,  // Aligned, and B is the very memory of A.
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

/// One checked GEMM. With the run's seed, it fixes every bit of the operands.
struct Trial {
  GemmProblem problem;
  Values values = Values::small_integers;
  Placement placement = Placement::aligned;
  int algorithm = 1;  // Its rank among those that an Lt library suggests.

  bool operator==(const Trial&) const = default;
};

/// Why the trial's values, placement or algorithm do not suit its problem; empty if they do.
std::string_view objection_to(const Trial& trial);

inline constexpr std::string_view custom_suite = "custom";

/// The id of the case that runs just this, such as "custom.exact_at_end/f64_col_NT_3x2x1".
std::string id_of(const Trial& trial);

/// Nothing for a pattern, or for an id of another suite. Throws UsageError for a bad one.
std::optional<Trial> parse_trial_id(const std::string& id);

/// What a trial found.
struct Flaw {
  const char* finding;  // One of finding_class's.
  std::string symptom;  // A few words that are the same wherever this fault shows.
  std::string text;
  std::optional<int> effective_bits;  // Of a probe.
};

}  // namespace gpuvet::conformance
