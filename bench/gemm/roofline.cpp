#include "bench/gemm/roofline.h"

#include <fmt/format.h>

#include "bench/harness/probe.h"

namespace gpuvet::bench {
namespace {

/// Copies one buffer to another. They are too large to fill and check on the host.
class DeviceCopy final : public Workload {
 public:
  /// Precondition: `bytes` is a multiple of 4096.
  DeviceCopy(const DeviceContext& context, Operands& operands, std::int64_t bytes,
             std::uint64_t seed)
      : Workload(context.site()),
        operands_(operands),
        loaded_(load_for_case(kernels::KernelBackend::of(context.backend()), kernels::copy_probe(),
                              site())),
        view_{.rows = bytes / 4, .columns = 1, .storage = {.ld = bytes / 4}},
        source_(device().allocate(bytes)),
        output_(device().allocate(bytes)),
        shape_(linear_launch(bytes / 16, kernels::default_block_size)) {
    // Random data exposes a wrong address, and gains nothing from memory compression.
    operands.fill({source_, Number::f32, view_}, Generator::normal(Number::f32, seed));
  }

  void enqueue(CallKind kind) override {
    loaded_.kernel->launch(stream(), shape_, source_.handle(), output_.handle(),
                           std::uint32_t{kind == CallKind::warm_up});
  }
  void poison_output() override { stream().fill(output_, poison_byte); }
  void check_output() override {
    if (const auto mismatch = operands_.compare({output_, Number::f32, view_}, source_, {})) {
      throw WrongOutput(
          fmt::format("element {} of {}'s output differs from the source; {} wrong in all",
                      mismatch->index, loaded_.record.name, mismatch->count));
    }
  }

 private:
  Operands& operands_;
  kernels::LoadedKernel loaded_;
  MatrixView view_;
  Buffer source_;
  Buffer output_;
  LaunchShape shape_;
  ScopedWait wait_{stream()};
};

/// Each lane runs independent chains of multiply-adds. Precondition: `lanes` is a multiple of 256.
class FmaProbe final : public Probe {
 public:
  FmaProbe(const DeviceContext& context, const kernels::KernelSpec& spec, int vector_width,
           std::int64_t lanes, int iterations, std::uint64_t /*seed*/)
      : Probe(context, spec, lanes * std::int64_t{sizeof(float)}),
        threads_(spec.threads),
        iterations_(iterations),
        shape_(linear_launch(lanes / std::max(vector_width, 1), threads_)) {}

  void enqueue(CallKind kind) override {
    kernel().launch(stream(), shape_, output(), kind == CallKind::warm_up ? -1.0F : 1.0F,
                    iterations_);
  }
  void check_output() override {
    expect_output([this](std::uint32_t i) {
      const int thread = static_cast<int>(i % threads_);
      int sum = 0;
      for (int chain = 0; chain < kernels::fma_chains; ++chain) {
        sum += thread + chain + iterations_ * kernels::fma_steps * (thread % 2 + 1 + chain % 2);
      }
      return static_cast<float>(sum);
    });
  }

 private:
  int threads_;
  int iterations_;
  LaunchShape shape_;
};

}  // namespace

Benchmark copy_benchmark(const std::string& id, const DeviceContext& context, Operands& operands,
                         const WorkSize& size) {
  return {{.check = {id}, .bytes = 2 * size.buffer_bytes},
          factory_of<DeviceCopy>(context, std::ref(operands), size.buffer_bytes)};
}

Benchmark fma_benchmark(const std::string& id, const DeviceContext& context, const WorkSize& size) {
  const kernels::Processor processor = kernels::processor_of(context);
  const int iterations = processor.vector_width > 0 ? 1024 : size.iterations;
  const double flops = 2.0 * kernels::fma_chains * kernels::fma_steps *
                       static_cast<double>(size.threads * iterations);
  return {{.check = {id}, .dtype = "f32", .flops = flops},
          factory_of<FmaProbe>(context, kernels::fma_probe(processor), processor.vector_width,
                               size.threads, iterations)};
}

}  // namespace gpuvet::bench
