#include "sim/engine/gemm_work.h"

#include <algorithm>
#include <cstdio>

#include "sim/gemm/defects.h"

namespace gpuvet::sim::engine {
namespace {

/// A faulty kernel has left its allocation. That is not the caller's mistake.
struct StrayAccess : std::exception {};

/// Checks an operand, points it at what the device sees there, and adds it to `work`.
void bind(Machine& machine, Work& work, const std::string& role, Matrix& matrix, Cell shape) {
  Allocation* const allocation = machine.memory.find(matrix.data);
  if (allocation == nullptr) {
    throw Misuse(Status::illegal_address, role + " is not device memory");
  }
  const int element_bytes = size_of(matrix.element);
  if (reinterpret_cast<std::uintptr_t>(matrix.data) % element_bytes != 0) {
    throw Misuse(Status::illegal_address, role + " is misaligned");
  }
  // In doubles, which cannot overflow and are exact for all that could be in bounds.
  const auto member = static_cast<double>((shape.column - 1) * matrix.ld + shape.row);
  const double to_last_member =
      static_cast<double>(shape.member - 1) * static_cast<double>(matrix.stride);
  const auto bytes = [&](double elements) {
    return static_cast<std::int64_t>(std::clamp(elements * element_bytes, -1e18, 1e18));
  };
  work.uses.push_back(allocation);
  matrix.data =
      allocation->check(role, work.stream.device, matrix.data, bytes(std::min(to_last_member, 0.0)),
                        bytes(std::max(to_last_member, 0.0) + member));
  matrix.touch = [allocation](const std::byte* first, std::size_t count) {
    if (!allocation->touch(first, count)) {
      throw StrayAccess();
    }
  };
}

Work work_for(Machine& machine, const Stream& stream, GemmJob job, const Strikes& strikes,
              const KernelTraits& kernel) {
  const double flops =
      2 * static_cast<double>(job.m * job.n) * static_cast<double>(job.k * job.batch);
  Work work{.stream = stream,
            .seconds = kernel.slowness * flops / machine.flops_per_second,
            .is_gemm = true};
  if (const Fault* const fault = strikes.find(Action::slow_down)) {
    work.seconds *= 1 + static_cast<double>(fault->size) / 100;
  }
  if (job.k != 0 && (job.alpha != 0 || (job.a.data != nullptr && job.b.data != nullptr))) {
    bind(machine, work, "A", job.a, job.shape(Part::a));
    bind(machine, work, "B", job.b, job.shape(Part::b));
  } else {
    job.a.data = job.b.data = nullptr;
  }
  const bool in_place = job.c.data == job.d.data;
  if (job.c.data != nullptr) {
    bind(machine, work, "C", job.c, job.shape(Part::c));
  }
  bind(machine, work, in_place ? "C" : "D", job.d, job.shape(Part::c));
  for (Matrix* scale : {&job.scale_a, &job.scale_b}) {
    if (scale->data != nullptr) {
      bind(machine, work, "a scale", *scale, {1, 1, 1});
    }
  }
  if (kernel.workspace_bytes > 0) {
    Matrix workspace{.data = static_cast<std::byte*>(kernel.workspace), .element = Element::u8};
    bind(machine, work, "the workspace", workspace,
         {1, static_cast<std::int64_t>(kernel.workspace_bytes), 1});
  }
  for (const Matrix* matrix : {&job.a, &job.b, &job.c, &job.d}) {
    if (reinterpret_cast<std::uintptr_t>(matrix->data) % kernel.alignment != 0) {
      throw Misuse(Status::illegal_address,
                   "an operand is less aligned than the heuristic was told");
    }
  }
  work.run = [job, strikes, &queue = machine.queues[stream.device]] {
    try {
      multiply_with(job, strikes.faults());
    } catch (const StrayAccess&) {
      queue.poison();
    }
  };
  return work;
}

}  // namespace

BlasContext& current_context(Machine& machine, BlasHandle handle) {
  BlasContext& context = machine.blas_contexts.at(handle);
  if (context.device != machine.current_device()) {
    throw Misuse(Status::invalid_device,
                 "the BLAS handle belongs to device " + std::to_string(context.device) +
                     ", but device " + std::to_string(machine.current_device()) + " is current");
  }
  return context;
}

void require_kernels(const Scenario& scenario, int device) {
  const std::string architecture = without_features(scenario.devices[device].architecture);
  if (std::ranges::count(scenario.kernel_architectures, architecture) == 0) {
    std::fprintf(stderr, "rocBLAS error: no TensileLibrary file for the architecture %s\n",
                 architecture.c_str());
    abort_process();
  }
}

GemmFacts record_gemm(Machine& machine, BlasHandle handle, const GemmCall& arguments) {
  const auto found = machine.blas_contexts.live().find(handle);
  if (found == machine.blas_contexts.live().end()) {
    return machine.gemm_history.record(arguments, false);
  }
  const BlasContext& context = found->second;
  const Permissions permissions = permissions_of(
      machine.scenario.vendor, machine.scenario.devices[context.device], context, arguments);
  GemmFacts facts = machine.gemm_history.record(arguments, permissions.f32_input_bits.has_value());
  facts.math_mode = context.math;
  facts.in_flight = machine.queues[context.device].gemms_beside(
      is_default(context.stream) ? StreamHandle::null : context.stream);
  return facts;
}

bool suits_int8_kernels(const GemmCall& call) {
  return call.a.is_transposed() && !call.b.is_transposed() && call.m % 4 == 0 && call.k % 4 == 0 &&
         call.output().ld % 4 == 0;
}

void submit_gemm(const Call& call, Machine& machine, const BlasContext& context, const GemmJob& job,
                 const Strikes& strikes, const KernelTraits& kernel) {
  const Stream stream =
      machine.find_stream(strikes.has(Action::wrong_stream) ? StreamHandle::null : context.stream,
                          Status::invalid_value);
  WorkQueue& queue = machine.healthy_queue(context.device);
  const Work fault{.stream = stream, .run = [&queue] { queue.poison(); }};
  try {
    queue.submit(strikes.has(Action::poison_context)
                     ? fault
                     : work_for(machine, stream, job, strikes, kernel));
  } catch (const Misuse& misuse) {
    // As on hardware, the launch succeeds and the bad access comes to light later.
    note_misuse(call, misuse.what());
    queue.submit(fault);
  }
}

}  // namespace gpuvet::sim::engine
