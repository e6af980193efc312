#include "conformance/gemm/test_case/gemm_tester.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/format.h>

#include "core/hash.h"
#include "core/os/guarded_memory.h"
#include "core/text/text.h"
#include "reference/output_check.h"

namespace gpuvet::conformance {
namespace {

constexpr std::string_view operand_names = "ABC";

/// The rest is left for other processes and for the library's workspace.
constexpr double share_of_free_memory = 0.5;
/// Below this, the free memory is not queried.
constexpr double small_allocation_bytes = 16 << 20;

std::array<OperandLayout, 3> layouts_of(const GemmTestCase& test) {
  const auto layout = [&](const MatrixView& view, Number number, Placement this_one_unaligned) {
    const Placement asked = test.placement;
    const bool is_for_one = asked >= Placement::a_unaligned && asked <= Placement::c_unaligned;
    return OperandLayout(view, number,
                         !is_for_one                   ? asked
                         : asked == this_one_unaligned ? Placement::unaligned
                                                       : Placement::aligned);
  };
  const GemmProblem& problem = test.problem;
  return {layout(problem.view_a(), input_of(problem.dtype), Placement::a_unaligned),
          layout(problem.view_b(), input_of(problem.dtype), Placement::b_unaligned),
          layout(problem.view_c(), output_of(problem.dtype), Placement::c_unaligned)};
}

/// Rounds small buffers up to a power of two, so that a sweep seldom reallocates.
std::size_t buffer_bytes_for(double needed) {
  constexpr std::size_t granule = GuardedMemory::granule;
  const auto bytes = static_cast<std::size_t>(needed);
  return needed < small_allocation_bytes ? std::bit_ceil(std::max(bytes, 4 * granule))
                                         : (bytes + granule - 1) / granule * granule;
}

/// The host memory that checking needs in addition to the operands.
double reference_bytes(const GemmTestCase& test) {
  const auto [m, n, k] = test.problem.shape;
  const auto batch = static_cast<double>(test.problem.batch);
  const auto lines = static_cast<double>(m + n);
  return test.values != Values::reals && (test.values != Values::one_product || k > 0)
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

GemmTester::~GemmTester() {
  if (is_queued_) {
    stream_.try_synchronize();
  }
}

std::optional<Failure> GemmTester::run(const GemmTestCase& test) {
  try {
    start(test);
    return finish();
  } catch (const VendorError& error) {
    return failure_of(error);
  }
}

void GemmTester::require_memory(const GemmTestCase& test,
                                const std::array<OperandLayout, 3>& layouts) {
  double host = reference_bytes(test);
  double device = 0;
  double largest = 0;
  for (const OperandLayout& layout : layouts) {
    host += 3 * layout.host_bytes();  // The upload, the download, and a CPU device's buffer.
    device += layout.device_bytes();
    largest = std::max(largest, layout.device_bytes());
  }
  if (host + device < small_allocation_bytes) {
    return;
  }
  for (Operand& operand : operands_) {
    operand = {};
  }
  const auto require = [&](std::string_view what, double needed, double available) {
    if (needed > available) {
      throw Unsupported(SkipReason::out_of_memory,
                        fmt::format("{} needs {} of {}", to_string(test.problem.shape),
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

void GemmTester::start(const GemmTestCase& test, int calls) {
  if (std::exchange(is_queued_, false)) {  // The previous test case threw an exception.
    stream_.synchronize();
  }
  const GemmCapabilities capabilities = gemm_.capabilities();
  capabilities.require(test.problem.dtype);
  if (are_integers(test.values) && !sums_are_exact(test.problem, test.values)) {
    throw NotApplicable(fmt::format("{} has no exact answer", to_string(test.problem)));
  }
  if (test.placement == Placement::shared && test.problem.dtype == DType::int8 &&
      capabilities.unsigned_int8_right) {
    throw NotApplicable("the library reads A and B as different types");
  }
  inputs_.reset();
  const std::array<OperandLayout, 3> layouts = layouts_of(test);
  require_memory(test, layouts);

  on_host_ = on_device_ = test.problem;
  InputOptions options{.unsigned_right =
                           test.problem.dtype == DType::int8 && capabilities.unsigned_int8_right};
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
  inputs_ = random_inputs(on_host_, test.values, hash(id_of(test), seed_), options);
  const bool is_shared = test.placement == Placement::shared;
  if (is_shared) {
    inputs_->b = inputs_->a;
  }

  is_queued_ = true;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    for (const auto& [on_host, on_device, bytes] : operands_[i].pieces) {
      stream_.upload(uploaded(i).subspan(on_host, bytes), operands_[i].buffer.value(), on_device);
    }
  }
  on_device_.alpha /= calls;
  for (int call = 0; call < calls; ++call) {
    gemm_.enqueue(on_device_,
                  {operands_[0].buffer.value(), operands_[is_shared ? 0 : 1].buffer.value(),
                   operands_[2].buffer.value()});
  }
}

std::optional<Failure> GemmTester::finish() {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    Operand& operand = operands_[i];
    // Poison the destination, so that a download that does nothing cannot pass.
    operand.downloaded.assign(uploaded(i).size(), std::byte{0x7b});
    for (const auto& [on_host, on_device, bytes] : operand.pieces) {
      stream_.download(operand.buffer.value(),
                       std::span(operand.downloaded).subspan(on_host, bytes), on_device);
    }
  }
  stream_.synchronize();
  is_queued_ = false;
  if (std::optional<Failure> failure = check_memory()) {
    return failure;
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
  return Failure{
      finding_class::wrong_result, symptom_of_wrong(inputs.values),
      *defect +
          (shows_poison ? "\nNaN fills the padding of A and B, and C itself if beta is 0" : ""),
      inputs.values == Values::one_product ? std::optional(bits) : std::nullopt};
}

std::span<const std::byte> GemmTester::uploaded(std::size_t operand) const {
  const GemmInputs& inputs = inputs_.value();
  return (operand == 0 ? inputs.a : operand == 1 ? inputs.b : inputs.c).bytes();
}

std::optional<Failure> GemmTester::check_guard_pages() {
  std::optional<Failure> failure;
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    const Buffer& buffer = operands_[i].buffer.value();
    if (const auto at = GuardedMemory::take_stray_access(buffer.handle()); at && !failure) {
      const auto past = *at - static_cast<std::ptrdiff_t>(buffer.size()) + 1;
      failure = {finding_class::memory, "an access outside an operand",
                 fmt::format("touched the guard page {} the buffer of {}",
                             *at < 0 ? count_of(-*at, "byte") + " before"
                                     : count_of(past, "byte") + " past the end of",
                             operand_names[i])};
    }
  }
  return failure;
}

std::optional<Failure> GemmTester::check_memory() {
  if (std::optional<Failure> failure = check_guard_pages()) {
    return failure;
  }
  for (const std::size_t i : {0, 1}) {
    const std::span<const std::byte> before = uploaded(i);
    if (!before.empty() &&
        std::memcmp(before.data(), operands_[i].downloaded.data(), before.size()) != 0) {
      const auto byte = std::ranges::mismatch(before, operands_[i].downloaded).in1 - before.begin();
      const auto width = static_cast<std::int64_t>(format_of(input_of(on_host_.dtype)).bytes);
      return Failure{finding_class::memory, "an input is written to",
                     fmt::format("{} changed, at offset {}", operand_names[i],
                                 byte / width - (i == 0 ? on_host_.a : on_host_.b).offset)};
    }
  }
  const Defect defect =
      check_padding(on_host_, inputs_.value().c.view(), {output_of(on_host_.dtype), output()});
  return defect ? std::optional(Failure{finding_class::memory, "a write outside C", *defect})
                : std::nullopt;
}

}  // namespace gpuvet::conformance
