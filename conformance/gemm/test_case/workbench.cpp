#include "conformance/gemm/test_case/workbench.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "core/hash.h"
#include "core/os/guarded_memory.h"
#include "core/text/text.h"
#include "model/result/result.h"
#include "reference/output_check.h"

namespace gpuvet::conformance {
namespace {

constexpr std::string_view operand_names = "ABC";

/// The rest is for other tenants, and for the library's workspace.
constexpr double share_of_free_memory = 0.5;
constexpr double bytes_not_worth_asking = 16 << 20;

std::array<OperandLayout, 3> layouts_of(const Trial& trial) {
  const auto layout = [&](const MatrixView& view, Number number, Placement this_one_unaligned) {
    const Placement asked = trial.placement;
    const bool is_for_one = asked >= Placement::a_unaligned && asked <= Placement::c_unaligned;
    return OperandLayout(view, number,
                         !is_for_one                   ? asked
                         : asked == this_one_unaligned ? Placement::unaligned
                                                       : Placement::aligned);
  };
  const GemmProblem& problem = trial.problem;
  return {layout(problem.view_a(), input_of(problem.dtype), Placement::a_unaligned),
          layout(problem.view_b(), input_of(problem.dtype), Placement::b_unaligned),
          layout(problem.view_c(), output_of(problem.dtype), Placement::c_unaligned)};
}

/// Small buffers double, so that a sweep allocates seldom.
std::size_t buffer_bytes_for(double needed) {
  constexpr std::size_t granule = GuardedMemory::granule;
  const auto bytes = static_cast<std::size_t>(needed);
  return needed < bytes_not_worth_asking ? std::bit_ceil(std::max(bytes, 4 * granule))
                                         : (bytes + granule - 1) / granule * granule;
}

/// What checking needs besides the operands.
double reference_bytes(const Trial& trial) {
  const auto [m, n, k] = trial.problem.shape;
  const auto batch = static_cast<double>(trial.problem.batch);
  const auto lines = static_cast<double>(m + n);
  return trial.values != Values::reals && (trial.values != Values::one_product || k > 0)
             ? 3 * sizeof(double) * batch * (lines + static_cast<double>(k))
             : sizeof(Expectation) *
                   (batch * static_cast<double>(m * n) + lines * static_cast<double>(k));
}

const char* symptom_of_wrong(Values values) {
  switch (values) {
    case Values::small_integers:
    case Values::zero_lines: return "wrong values";
    case Values::unread: return "A or B is read although alpha is 0";
    default: return "lost precision";
  }
}

}  // namespace

Flaw flaw_of(const VendorError& error) {
  // In CUDA and HIP alike.
  constexpr int illegal_address = 700;
  constexpr int misaligned_address = 716;
  if (error.status() == illegal_address || error.status() == misaligned_address) {
    return {finding_class::memory, "a bad address on the device", error.what()};
  }
  return {finding_class::contract, "a valid call fails", error.what()};
}

Workbench::~Workbench() {
  if (is_queued_) {
    stream_.try_synchronize();
  }
}

std::optional<Flaw> Workbench::run(const Trial& trial) {
  try {
    start(trial);
    return finish();
  } catch (const VendorError& error) {
    return flaw_of(error);
  }
}

void Workbench::require_room(const Trial& trial, const std::array<OperandLayout, 3>& layouts) {
  double host = reference_bytes(trial);
  double device = 0;
  double largest = 0;
  for (const OperandLayout& layout : layouts) {
    host += 3 * layout.host_bytes();  // Sent, fetched, and the device's if that is the host.
    device += layout.device_bytes();
    largest = std::max(largest, layout.device_bytes());
  }
  if (host + device < bytes_not_worth_asking) {
    return;
  }
  for (Operand& operand : operands_) {
    operand = {};
  }
  const auto require = [&](std::string_view what, double needed, double available) {
    if (needed > available) {
      throw Unsupported(SkipReason::out_of_memory,
                        fmt::format("{} needs {} of {}", to_string(trial.problem.shape),
                                    format_bytes(needed), what));
    }
  };
  require("host memory, over half of what is free", host * jobs_,
          share_of_free_memory * static_cast<double>(available_memory_bytes()));
  constexpr double address_space = 0x1p46;
  require("address space", device, address_space);
  if (const MemoryLimits limits = device_.memory_limits(); !limits.untouched_is_free) {
    require("device memory, over half of what is free", device,
            share_of_free_memory * static_cast<double>(limits.free_bytes));
    require("memory in one buffer, more than the device allows", largest + GuardedMemory::granule,
            static_cast<double>(limits.largest_buffer_bytes));
  }
}

void Workbench::start(const Trial& trial, int calls) {
  if (std::exchange(is_queued_, false)) {  // The last trial ended in an exception.
    stream_.synchronize();
  }
  const GemmAbilities abilities = gemm_.abilities();
  abilities.require(trial.problem.dtype);
  if (are_integers(trial.values) && !sums_are_exact(trial.problem, trial.values)) {
    throw NotApplicable(fmt::format("{} has no exact answer", to_string(trial.problem)));
  }
  if (trial.placement == Placement::shared && trial.problem.dtype == DType::int8 &&
      abilities.unsigned_int8_right) {
    throw NotApplicable("the library reads A and B as different types");
  }
  inputs_.reset();
  const std::array<OperandLayout, 3> layouts = layouts_of(trial);
  require_room(trial, layouts);

  on_host_ = on_device_ = trial.problem;
  InputOptions options{.unsigned_right =
                           trial.problem.dtype == DType::int8 && abilities.unsigned_int8_right};
  constexpr std::array storages{&GemmProblem::a, &GemmProblem::b, &GemmProblem::c};
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    std::optional<Buffer>& buffer = operands_[i].buffer;
    if (!buffer || static_cast<double>(buffer->size()) < layouts[i].device_bytes()) {
      buffer.reset();
      buffer = device_.allocate_guarded(buffer_bytes_for(layouts[i].device_bytes()));
    }
    on_host_.*storages[i] = layouts[i].host_storage();
    on_device_.*storages[i] = layouts[i].device_storage(buffer->size());
    operands_[i].pieces = layouts[i].pieces(buffer->size());
    options.margins[i] = layouts[i].margin();
  }
  inputs_ = random_inputs(on_host_, trial.values, hash(id_of(trial), seed_), options);
  const bool is_shared = trial.placement == Placement::shared;
  if (is_shared) {
    inputs_->b = inputs_->a;
  }

  is_queued_ = true;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    for (const auto& [on_host, on_device, bytes] : operands_[i].pieces) {
      stream_.upload(sent(i).subspan(on_host, bytes), operands_[i].buffer.value(), on_device);
    }
  }
  on_device_.alpha /= calls;
  for (int call = 0; call < calls; ++call) {
    gemm_.enqueue(on_device_,
                  {operands_[0].buffer.value(), operands_[is_shared ? 0 : 1].buffer.value(),
                   operands_[2].buffer.value()});
  }
}

std::optional<Flaw> Workbench::finish() {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    Operand& operand = operands_[i];
    // A download that does nothing must not pass where nothing should have changed.
    operand.fetched.assign(sent(i).size(), std::byte{0x7b});
    for (const auto& [on_host, on_device, bytes] : operand.pieces) {
      stream_.download(operand.buffer.value(), std::span(operand.fetched).subspan(on_host, bytes),
                       on_device);
    }
  }
  stream_.synchronize();
  is_queued_ = false;
  if (std::optional<Flaw> flaw = check_memory()) {
    return flaw;
  }
  const GemmInputs& inputs = inputs_.value();
  const auto [defect, bits] =
      check_output(on_host_, inputs, {output_of(on_host_.dtype), output()}, seed_);
  effective_bits_ = bits;
  if (!defect) {
    return std::nullopt;
  }
  const bool shows_poison =
      inputs.values != Values::unread && defect->find("got NaN") != std::string::npos;
  return Flaw{
      finding_class::wrong_result, symptom_of_wrong(inputs.values),
      *defect +
          (shows_poison ? "\nNaN fills the padding of A and B, and C itself if beta is 0" : ""),
      inputs.values == Values::one_product ? std::optional(bits) : std::nullopt};
}

std::span<const std::byte> Workbench::sent(std::size_t operand) const {
  const GemmInputs& inputs = inputs_.value();
  return (operand == 0 ? inputs.a : operand == 1 ? inputs.b : inputs.c).bytes();
}

std::optional<Flaw> Workbench::check_guard_pages() {
  std::optional<Flaw> flaw;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Buffer& buffer = operands_[i].buffer.value();
    if (const auto at = GuardedMemory::take_trespass(buffer.handle()); at && !flaw) {
      const auto past = *at - static_cast<std::ptrdiff_t>(buffer.size()) + 1;
      flaw = {finding_class::memory, "an access outside an operand",
              fmt::format("touched the guard page {} the buffer of {}",
                          *at < 0 ? count_of(-*at, "byte") + " before"
                                  : count_of(past, "byte") + " past the end of",
                          operand_names[i])};
    }
  }
  return flaw;
}

std::optional<Flaw> Workbench::check_memory() {
  if (std::optional<Flaw> flaw = check_guard_pages()) {
    return flaw;
  }
  for (const std::size_t i : {0, 1}) {
    const std::span<const std::byte> before = sent(i);
    if (!before.empty() &&
        std::memcmp(before.data(), operands_[i].fetched.data(), before.size()) != 0) {
      const auto byte = std::ranges::mismatch(before, operands_[i].fetched).in1 - before.begin();
      const auto width = static_cast<std::int64_t>(format_of(input_of(on_host_.dtype)).bytes);
      return Flaw{finding_class::memory, "an input is written to",
                  fmt::format("{} changed, at offset {}", operand_names[i],
                              byte / width - (i == 0 ? on_host_.a : on_host_.b).offset)};
    }
  }
  const Defect defect =
      check_padding(on_host_, inputs_.value().c.view(), {output_of(on_host_.dtype), output()});
  return defect ? std::optional(Flaw{finding_class::memory, "a write outside C", *defect})
                : std::nullopt;
}

}  // namespace gpuvet::conformance
