#pragma once

#include <algorithm>
#include <cstdint>

#include "core/enum_names.h"

namespace gpuvet::sim {

/// What a fault's `on` names: an operand or a dimension.
enum class Part { a, b, c, m, n, k, batch };

constexpr EnumNames<Part, 7> names_of(Part /*tag*/) {
  return {{{Part::a, "a"},
           {Part::b, "b"},
           {Part::c, "c"},
           {Part::m, "m"},
           {Part::n, "n"},
           {Part::k, "k"},
           {Part::batch, "batch"}}};
}

enum class Takes { nothing, input, operand, dimension };

// Each action, what its `on` takes, and its largest `size`, which is 0 if it has none.
// All from slow_down on are only for GEMM calls. docs/reference/simulator/faults.md describes them.
#define GPUVET_SIM_ACTIONS(X)             \
  X(fail, nothing, 0)                     \
  X(crash, nothing, 0)                    \
  X(hang, nothing, 0)                     \
  X(exit, nothing, 0)                     \
  X(chatter, nothing, 0)                  \
  X(slow_down, nothing, 100000)           \
  X(wrong_element, nothing, 0)            \
  X(skip_tail, nothing, 0)                \
  X(low_precision, nothing, 0)            \
  X(overwrite_padding, nothing, 0)        \
  X(ignore_beta_zero, nothing, 0)         \
  X(accept_bad_arguments, nothing, 0)     \
  X(poison_context, nothing, 0)           \
  X(wrong_stream, nothing, 0)             \
  X(do_nothing, nothing, 0)               \
  X(drop_remainder, dimension, INT32_MAX) \
  X(round_up, dimension, 1024)            \
  X(cap, dimension, INT32_MAX)            \
  X(wrap_count, dimension, INT32_MAX)     \
  X(overlap_edge, dimension, INT32_MAX)   \
  X(skip_line, dimension, INT32_MAX)      \
  X(restart_block, dimension, INT32_MAX)  \
  X(beta_each_block, nothing, INT32_MAX)  \
  X(ignore_alpha_zero, nothing, 0)        \
  X(alpha_one, nothing, 0)                \
  X(beta_one, nothing, 0)                 \
  X(beta_zero, nothing, 0)                \
  X(alpha_scales_c, nothing, 0)           \
  X(drop_signs, nothing, 0)               \
  X(ignore_ld, operand, 0)                \
  X(ignore_stride, operand, 0)            \
  X(round_stride, operand, 1024)          \
  X(align_down, operand, 1024)            \
  X(wrap_bytes, operand, 48)              \
  X(wrap_elements, operand, 48)           \
  X(ignore_transpose, input, 0)           \
  X(flip_signedness, input, 0)            \
  X(other_fp8_range, input, 0)            \
  X(other_fp8_family, input, 0)           \
  X(clamp_operand, operand, INT32_MAX)    \
  X(ignore_scale, input, 0)               \
  X(round_scales, nothing, 23)            \
  X(round_operand, operand, 51)           \
  X(round_scalars, nothing, 51)           \
  X(narrow_operand, operand, 0)           \
  X(narrow_sums, nothing, INT32_MAX)      \
  X(unordered_sums, nothing, INT32_MAX)   \
  X(stale_input, input, 0)                \
  X(stale_scalars, nothing, 0)            \
  X(read_before, operand, 1024)           \
  X(read_after, operand, 1024)            \
  X(leak_padding, operand, 0)             \
  X(write_before, operand, 1024)          \
  X(write_after, operand, 1024)           \
  X(write_between, operand, 0)            \
  X(modify_input, input, 0)               \
  X(nan_element, nothing, 0)              \
  X(flip_bit, nothing, 64)                \
  X(swap_elements, nothing, 0)

enum class Action {
#define GPUVET_SIM_ENUMERATOR(name, takes, max_size) name,
  GPUVET_SIM_ACTIONS(GPUVET_SIM_ENUMERATOR)
#undef GPUVET_SIM_ENUMERATOR
};

struct ActionForm {
  Action action;
  std::string_view name;
  Takes on;
  std::int64_t max_size;
};

/// In the order of the enumerators.
inline constexpr std::array action_forms{
#define GPUVET_SIM_FORM(name, takes, max_size) \
  ActionForm{Action::name, #name, Takes::takes, max_size},
    GPUVET_SIM_ACTIONS(GPUVET_SIM_FORM)
#undef GPUVET_SIM_FORM
};

constexpr EnumNames<Action, action_forms.size()> names_of(Action /*tag*/) {
  EnumNames<Action, action_forms.size()> names;
  std::ranges::transform(action_forms, names.begin(),
                         [](const ActionForm& form) { return std::pair(form.action, form.name); });
  return names;
}

}  // namespace gpuvet::sim
