#include "loaders/python/python_gemm.h"

#include <fmt/format.h>

#include "loaders/custom/gemm_call.h"
#include "loaders/python/host.h"

namespace gpuvet::python {
namespace {

/// Passes `callback` a reply to fill, and throws if it fails.
void call_host(const auto& callback) {
  Reply reply;
  const int status = callback(&reply);
  if (status == GPUVET_DECLINED || status == out_of_memory_status) {
    throw Unsupported(status == GPUVET_DECLINED ? SkipReason::declined : SkipReason::out_of_memory,
                      reply.data());
  }
  if (status != GPUVET_SUCCESS) {
    throw VendorError(status, reply.data());
  }
}

}  // namespace

PythonGemm::PythonGemm(const DeviceSite& site, GemmCapabilities capabilities)
    : capabilities_(std::move(capabilities)),
      device_(site.index),
      stream_(site.stream.handle()),
      wait_(site.stream) {}

PythonGemm::~PythonGemm() {
  Reply ignored;
  host->deliver(1, &ignored);
}

void PythonGemm::enqueue_unchecked(const GemmProblem& problem, const GemmOperands& operands) {
  capabilities_.require(problem);
  call_function(problem, operands, false);
}

void PythonGemm::enqueue_timed(GemmCall call) {
  call_function(call.front().problem, call.front().operands, true);
}

void PythonGemm::deliver_outputs() {
  call_host([](Reply* reply) { return host->deliver(0, reply); });
}

void PythonGemm::discard_outputs() {
  call_host([](Reply* reply) { return host->deliver(1, reply); });
}

// BLAS leaves A and B unread if alpha is 0. No Python framework promises that.
std::string PythonGemm::undocumented(const GemmProblem& problem) const {
  return problem.alpha == 0 ? "alpha = 0" : "";
}

void PythonGemm::call_function(const GemmProblem& problem, const GemmOperands& operands,
                               bool is_timed) const {
  gpuvet_gemm_call call = custom::call_for(problem, operands, true);
  call.stream = stream_;
  call_host([&](Reply* reply) { return host->gemm(&call, device_, is_timed ? 1 : 0, reply); });
}

std::string describe_call(const GemmProblem& problem) {
  const GemmProblem p = as_column_major(problem);
  // The function's array is the transpose of each column-major matrix.
  const auto array = [](const MatrixView& view) {
    const auto [ld, batch_stride, offset] = view.storage;
    const auto batch = [&](std::int64_t value) {
      return view.batch == 1 ? "" : fmt::format("{}, ", value);
    };
    return fmt::format("shape ({}{}, {}) and strides ({}{}, {})", batch(view.batch), view.columns,
                       view.rows, batch(batch_stride), view.rows_adjacent ? ld : 1,
                       view.rows_adjacent ? 1 : ld);
  };
  return fmt::format("the function's a has {}, and its b has {}; C(i, j) is its out[{}]",
                     array(p.view_b()), array(p.view_a()),
                     problem.layout == Layout::row_major ? "i, j" : "j, i");
}

}  // namespace gpuvet::python
