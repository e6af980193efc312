#include "bench/gemm_workload.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/text.h"

namespace gpuvet::bench {
namespace {

/// Leaves room for the library's workspace.
constexpr double usable_share_of_memory = 0.8;
/// That of an allocation, so that a library picks the same kernel for each copy.
constexpr std::size_t copy_alignment = 256;

double bytes_of(const MatrixView& view, std::int64_t line_length, Number number) {
  return static_cast<double>(line_length) * static_cast<double>(view.lines()) *
         static_cast<double>(view.batch) * static_cast<double>(format_of(number).bytes);
}

/// With its padding.
double room_for(const MatrixView& view, Number number) {
  return std::ceil(bytes_of(view, view.storage.ld, number) / copy_alignment) * copy_alignment;
}

/// Throws Unsupported if they do not fit.
std::int64_t count_copies(const Device& device, const Gemm& gemm, const GemmProblem& problem,
                          std::size_t rotation_bytes) {
  gemm.abilities().require(problem.dtype);
  const auto require = [&](std::string_view what, double needed, double available) {
    if (needed > available) {
      throw Unsupported(fmt::format("{} needs {} of {}, and {} can be used",
                                    to_string(problem.shape), format_bytes(needed), what,
                                    format_bytes(available)));
    }
  };
  const double a = room_for(problem.view_a(), input_of(problem.dtype));
  const double b = room_for(problem.view_b(), input_of(problem.dtype));
  const double c = room_for(problem.view_c(), output_of(problem.dtype));
  const double copies = std::max(std::ceil(static_cast<double>(rotation_bytes) / (a + b + c)), 1.0);
  const MemoryLimits limits = device.memory_limits();
  require("device memory", copies * (a + b + c) + (copies > 1 ? c : 0),
          usable_share_of_memory * static_cast<double>(limits.free_bytes));
  require("memory in one buffer", copies * std::max({a, b, c}),
          static_cast<double>(limits.largest_buffer_bytes));
  // The inputs, the pinned output, the reference's lines, and the device's copy if it is the host.
  const double reference = sample_reference_bytes(problem);
  require("host memory", 2 * (a + b) + 3 * c + reference,
          usable_share_of_memory * static_cast<double>(available_memory_bytes()));
  return static_cast<std::int64_t>(copies);
}

}  // namespace

double bytes_moved(const GemmProblem& problem) {
  const auto elements_of = [](const MatrixView& view, Number number) {
    return bytes_of(view, view.line_length(), number);
  };
  return elements_of(problem.view_a(), input_of(problem.dtype)) +
         elements_of(problem.view_b(), input_of(problem.dtype)) +
         elements_of(problem.view_c(), output_of(problem.dtype));
}

GemmWorkload::Copies::Copies(Device& device, const MatrixView& view, Number number,
                             std::int64_t count)
    : step(static_cast<std::int64_t>(room_for(view, number)) /
           static_cast<std::int64_t>(format_of(number).bytes)),
      step_bytes(step * format_of(number).bytes),
      buffer(device.allocate(count * step_bytes)) {}

void GemmWorkload::Copies::upload(Stream& stream, std::span<const std::byte> matrix) {
  // Small ones go many at a time.
  constexpr std::size_t batch_bytes = 1 << 20;
  std::vector<std::byte> batch;
  while (batch.size() + step_bytes <= std::min(batch_bytes, buffer.size())) {
    batch.insert(batch.end(), matrix.begin(), matrix.end());
    batch.resize(batch.size() + step_bytes - matrix.size());
  }
  const std::span<const std::byte> source = batch.empty() ? matrix : batch;
  const ScopedWait wait(stream);
  for (std::size_t at = 0; at < buffer.size(); at += std::max(batch.size(), step_bytes)) {
    stream.upload(source.first(std::min(source.size(), buffer.size() - at)), buffer, at);
  }
  stream.synchronize();
}

GemmWorkload::GemmWorkload(const GemmSite& site, Gemm& gemm, const GemmProblem& problem,
                           std::uint64_t seed, std::size_t rotation_bytes, int algorithms)
    : Workload(site),
      gemm_(gemm),
      algorithms_(algorithms),
      copies_(count_copies(site.device, gemm, problem, rotation_bytes)),
      problem_(problem),
      a_(site.device, problem.view_a(), input_of(problem.dtype), copies_),
      b_(site.device, problem.view_b(), input_of(problem.dtype), copies_),
      unchecked_c_(site.device, problem.view_c(), output_of(problem.dtype),
                   copies_ > 1 ? copies_ : 0),
      c_(site, problem.view_c().extent() * format_of(output_of(problem.dtype)).bytes),
      wait_(site.stream) {
  const GemmInputs inputs = checkable_inputs(problem_, gemm, seed);
  a_.upload(site.stream, inputs.a.bytes());
  b_.upload(site.stream, inputs.b.bytes());
  if (copies_ > 1) {  // A first touch may cost a page fault.
    site.stream.fill(unchecked_c_.buffer, poison_byte);
  }
  answer_.emplace(problem_, inputs, seed);
}

void GemmWorkload::enqueue(Turn turn) {
  const std::int64_t copy = std::exchange(next_copy_, (next_copy_ + 1) % copies_);
  const bool is_checked = turn != Turn::repeat || copies_ == 1;
  GemmProblem call = problem_;
  call.a.offset = copy * a_.step;
  call.b.offset = copy * b_.step;
  call.c.offset = is_checked ? 0 : copy * unchecked_c_.step;
  const GemmOperands operands{a_.buffer, b_.buffer, is_checked ? c_.buffer() : unchecked_c_.buffer};
  if (turn != Turn::decoy) {  // Our validation is not the library's time.
    gemm_.enqueue_unchecked(call, operands);
    return;
  }
  call.alpha = call.dtype == DType::int8 ? 0 : -1;  // cuBLAS promises no other scalar for int8.
  gemm_.enqueue(call, operands);
}

void check_small_product(const GemmSite& site, Gemm& gemm, std::uint64_t seed) {
  GemmWorkload product(site, gemm, with_storage({.shape = {129, 127, 65}}), seed);
  product.poison_output();
  product.enqueue(Turn::last);
  product.check_output();
}

}  // namespace gpuvet::bench
