#include "sim/engine/gemm/gemm_history.h"

#include <array>
#include <tuple>

namespace gpuvet::sim {
namespace {

std::string_view name_in_scenario(Element element) {
  constexpr std::array words{"f16", "bf16", "f32", "f64", "i8",  "i8",
                             "",    "fp8",  "fp8", "fp8", "fp8", ""};
  return words[static_cast<std::size_t>(element)];
}

std::string_view name_in_scenario(Operation operation) {
  return std::array{"n", "t", "c", ""}[static_cast<std::size_t>(operation)];
}

bool is_same_problem(const GemmCall& one, const GemmCall& other) {
  const auto problem = [](const GemmCall& call) {
    return std::tie(call.m, call.n, call.k, call.batch, call.a, call.b, call.c);
  };
  return problem(one) == problem(other);
}

}  // namespace

GemmInfo GemmHistory::record(const GemmCall& call, bool asks_for_tf32) {
  if (calls_ == 0) {
    first_thread_ = std::this_thread::get_id();
  }
  ++calls_;
  tf32_calls_ += asks_for_tf32 ? 1 : 0;
  repeats_ = is_same_problem(call, last_) ? repeats_ + 1 : 0;
  last_ = call;

  const auto number = [](auto value) { return static_cast<double>(value); };
  const auto address = [](const GemmOperand& operand) {
    return static_cast<double>(reinterpret_cast<std::uintptr_t>(operand.address));
  };
  return {.type = asks_for_tf32 ? "tf32" : name_in_scenario(call.a.element),
          .op_a = name_in_scenario(call.a.operation),
          .op_b = name_in_scenario(call.b.operation),
          .layout = call.was_row_major ? "row" : "column",
          .m = number(call.m),
          .n = number(call.n),
          .k = number(call.k),
          .batch = number(call.batch),
          .outputs = number(call.m) * call.n,
          .products = number(call.m) * call.n * call.k,
          .alpha = call.value_of(call.alpha),
          .beta = call.value_of(call.beta),
          .lda = number(call.a.ld),
          .ldb = number(call.b.ld),
          .ldc = number(call.output().ld),
          .stride_a = number(call.a.stride),
          .stride_b = number(call.b.stride),
          .stride_c = number(call.output().stride),
          .address_a = address(call.a),
          .address_b = address(call.b),
          .address_c = address(call.output()),
          .algorithm = number(call.algorithm),
          .calls = calls_,
          .tf32_calls = tf32_calls_,
          .repeats = repeats_,
          .handles = handles_,
          .other_thread = number(std::this_thread::get_id() != first_thread_)};
}

}  // namespace gpuvet::sim
