#pragma once

#include <cstring>

#include <fmt/format.h>

#include "bench/harness/output_buffer.h"
#include "kernels/targets/kernel_backend.h"

namespace gpuvet::bench {

inline LaunchShape linear_launch(std::int64_t total_threads, int threads_per_block) {
  return {{static_cast<unsigned>(total_threads / threads_per_block), 1, 1},
          {static_cast<unsigned>(threads_per_block), 1, 1}};
}

/// Runs one of gpuvet's own kernels, whose output is an array that the host can compute exactly.
class Probe : public Workload {
 public:
  void poison_output() final { output_.poison(); }

 protected:
  Probe(const DeviceContext& context, const kernels::KernelSpec& spec, std::int64_t output_bytes)
      : Workload(context.site()),
        loaded_(load_for_case(kernels::KernelBackend::of(context.backend()), spec, site())),
        output_(site(), output_bytes) {}

  Kernel& kernel() const { return *loaded_.kernel; }
  void* output() { return output_.buffer().handle(); }

  /// Throws WrongOutput unless each element i of the output equals expected(i).
  void expect_output(const auto& expected) {
    const std::span<const std::byte> bytes = output_.download();
    decltype(expected(0)) got{};
    for (std::uint32_t i = 0; i < bytes.size() / sizeof got; ++i) {
      std::memcpy(&got, &bytes[i * sizeof got], sizeof got);
      if (got != expected(i)) {
        throw WrongOutput(fmt::format("element {} of {}'s output is {}, but should be {}", i,
                                      loaded_.record.name, got, expected(i)));
      }
    }
  }

 private:
  kernels::LoadedKernel loaded_;
  OutputBuffer output_;
};

}  // namespace gpuvet::bench
