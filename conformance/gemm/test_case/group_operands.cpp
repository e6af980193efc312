#include "conformance/gemm/test_case/group_operands.h"

#include "reference/output_check.h"

namespace gpuvet::conformance {
namespace {

struct OperandRole {
  std::string_view name;
  HostArray GemmInputs::* values;
};

constexpr std::array<OperandRole, operand_count> operand_roles{
    {{"A", &GemmInputs::a},
     {"B", &GemmInputs::b},
     {"C", &GemmInputs::c},
     {"D", &GemmInputs::d},
     {"the bias", &GemmInputs::bias},
     {"the scales of A", &GemmInputs::scales_a},
     {"the scales of B", &GemmInputs::scales_b}}};

OperandIndex output_index(const GemmProblem& problem) {
  return problem.d ? operand_d : operand_c;
}

void set_storage(GemmProblem& problem, std::size_t operand, const Storage& storage) {
  switch (operand) {
    case operand_a: problem.a = storage; break;
    case operand_b: problem.b = storage; break;
    case operand_c: problem.c = storage; break;
    case operand_d: problem.d = storage; break;
    default: break;  // A vector has no storage.
  }
}

const char* symptom_of_wrong(Values values) {
  switch (values) {
    case Values::small_integers:
    case Values::zero_lines: return "wrong values";
    case Values::unread: return "A or B is read although alpha is 0";
    default: return "lost precision";
  }
}

const char* explain_poison(const GemmProblem& problem) {
  return !problem.d && problem.bias_elements() == 0 && !problem.rowwise_scales
             ? "\nNaN fills the padding of A and B, and C itself if beta is 0"
             : "\nNaN fills the padding of each input, any D, and C itself if beta is 0";
}

}  // namespace

OperandLayouts layouts_of(const GemmProblem& group, Placement placement) {
  const auto matrix = [&](const MatrixView& view, Number number, Placement this_one_unaligned) {
    const bool is_for_one =
        placement >= Placement::a_unaligned && placement <= Placement::c_unaligned;
    return OperandLayout(view, number,
                         !is_for_one                       ? placement
                         : placement == this_one_unaligned ? Placement::unaligned
                                                           : Placement::aligned);
  };
  // GemmOperands gives a vector no offset.
  const auto vector = [](std::int64_t length, Number number) {
    return OperandLayout({.rows = length, .columns = 1, .storage = {.ld = length}}, number,
                         Placement::at_start);
  };
  const Number output = output_of(group.dtype);
  OperandLayouts layouts{matrix(group.view_a(), input_of(group.dtype), Placement::a_unaligned),
                         matrix(group.view_b(), input_of(group.dtype), Placement::b_unaligned),
                         matrix(group.view_c(), output, Placement::c_unaligned)};
  if (group.d) {
    layouts[operand_d] = matrix(group.view_d(), output, Placement::c_unaligned);
  }
  if (group.epilogue.bias != Bias::none) {
    layouts[operand_bias] = vector(group.bias_elements(), bias_of(group.dtype));
  }
  if (group.rowwise_scales) {
    layouts[operand_scales_a] = vector(group.shape.m, Number::f32);
    layouts[operand_scales_b] = vector(group.shape.n, Number::f32);
  }
  return layouts;
}

void GroupOperands::prepare(Device& device, const GemmTestCase& group, std::uint64_t seed,
                            InputOptions options) {
  const OperandLayouts layouts = layouts_of(group.problem, group.placement);
  on_host_ = on_device_ = group.problem;
  in_use_.clear();
  for (std::size_t i = 0; i < operand_count; ++i) {
    if (const std::optional<OperandLayout>& layout = layouts[i]) {
      in_use_.push_back(i);
      set_storage(on_device_, i, operands_[i].place(device, *layout));
      set_storage(on_host_, i, layout->host_storage());
      options.margins[i] = layout->margin();
    }
  }
  inputs_ = random_inputs(on_host_, group.values, seed, options);
  is_shared_ = group.placement == Placement::shared;
  if (is_shared_) {
    inputs_->b = inputs_->a;
  }
}

GemmGroup GroupOperands::upload(Stream& stream) {
  std::array<Buffer*, operand_count> buffers{};
  for (const std::size_t i : in_use_) {
    operands_[i].upload(stream, (inputs_.value().*operand_roles[i].values).bytes());
    buffers[i] = &operands_[i].buffer();
  }
  return {on_device_,
          {operands_[operand_a].buffer(), operands_[is_shared_ ? operand_a : operand_b].buffer(),
           operands_[operand_c].buffer(), buffers[operand_d], buffers[operand_bias],
           buffers[operand_scales_a], buffers[operand_scales_b]}};
}

void GroupOperands::download(Stream& stream) {
  for (const std::size_t i : in_use_) {
    operands_[i].download(stream);
  }
}

std::optional<Failure> GroupOperands::check_guard_pages() const {
  std::optional<Failure> first;
  for (const std::size_t i : in_use_) {
    std::optional<Failure> failure = operands_[i].check_guard_pages(operand_roles[i].name);
    if (!first) {
      first = std::move(failure);
    }
  }
  return first;
}

std::optional<Failure> GroupOperands::check_memory() const {
  const std::size_t written = output_index(on_host_);
  for (const std::size_t i : in_use_) {
    if (i == written) {
      continue;
    }
    if (std::optional<Failure> failure = operands_[i].check_unchanged(operand_roles[i].name)) {
      return failure;
    }
  }
  const Defect defect =
      check_padding(on_host_, initial_output(on_host_, inputs_.value()).view(), output());
  if (!defect) {
    return std::nullopt;
  }
  return Failure{finding_class::memory,
                 "a write outside " + std::string(operand_roles[written].name), *defect};
}

std::optional<Failure> GroupOperands::check_values(std::uint64_t seed) {
  const GemmInputs& inputs = inputs_.value();
  const auto [defect, bits] = check_output(on_host_, inputs, output(), seed);
  effective_bits_ = bits;
  if (!defect) {
    return std::nullopt;
  }
  const bool shows_poison =
      inputs.values != Values::unread && defect->find("got NaN") != std::string::npos;
  return Failure{finding_class::wrong_result, symptom_of_wrong(inputs.values),
                 *defect + (shows_poison ? explain_poison(on_host_) : ""),
                 inputs.values == Values::one_product ? std::optional(bits) : std::nullopt};
}

ArrayView GroupOperands::output() const {
  return {output_of(on_host_.dtype), operands_[output_index(on_host_)].downloaded()};
}

}  // namespace gpuvet::conformance
