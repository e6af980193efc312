// Driver features that only gpuvet's own kernels can test: the compiler and the occupancy query.

#include <fmt/format.h>

#include "conformance/gemm/run_tests.h"
#include "conformance/harness/refusal_tracker.h"
#include "kernels/targets/own_gemm.h"

namespace gpuvet::conformance {
namespace {

kernels::KernelBackend& own_backend() {
  return kernels::KernelBackend::of(device_context().backend());
}

/// Checks full and partial tiles, with both aligned and unaligned loads.
Defect check_gemm(kernels::OwnGemm& own) {
  GemmTester tester(device_context().device(), device_context().stream(), own, case_seed());
  for (const Shape shape : {Shape{260, 132, 40}, Shape{129, 257, 19}}) {
    if (const std::optional<Failure> failure =
            tester.run({with_storage({.shape = shape, .alpha = 2, .beta = -1})})) {
      return fmt::format("at {}: {}", to_string(shape), failure->message);
    }
  }
  return std::nullopt;
}

/// HIP may report fewer blocks than the model. It counts one compute unit's shared memory where two
/// are paired, and at most 8 waves on a SIMD that holds 10.
Defect compare_occupancy(const OccupancyRecord& launch, Platform platform) {
  if (!launch.predicted_blocks || !launch.reported_blocks) {
    throw NotApplicable(launch.predicted_blocks ? "the driver does not report occupancy"
                                                : "there is no occupancy model of this device");
  }
  const std::int64_t predicted = *launch.predicted_blocks;
  const std::int64_t reported = *launch.reported_blocks;
  if (reported == predicted || (descriptor_of(platform).kernels.underreports_occupancy &&
                                reported > 0 && reported < predicted)) {
    return std::nullopt;
  }
  return fmt::format(
      "the driver fits {} blocks of {} threads, {} registers and {} bytes of shared memory on a "
      "multiprocessor, and the model of {} fits {}",
      reported, launch.threads, launch.registers.value_or(0), launch.shared_bytes,
      descriptor_of(platform).kernels.occupancy_reference, predicted);
}

/// Checks each block size that the kernel accepts, with none, some and all of the shared memory.
Defect check_occupancy(const kernels::KernelSpec& spec, bool takes_any_shape) {
  const kernels::Processor processor = kernels::processor_of(gemm_context());
  const kernels::LoadedKernel loaded = load_for_case(own_backend(), spec, device_context().site());
  const DeviceLimits limits = kernels::code_device(device_context().site()).limits();
  const std::int64_t all =
      limits.shared_bytes_per_block_opt_in.value_or(limits.shared_bytes_per_block.value_or(0));
  const int max_threads =
      takes_any_shape ? loaded.kernel->attributes().max_threads_per_block : spec.threads;
  for (int threads = takes_any_shape ? 32 : spec.threads; threads <= max_threads; threads += 32) {
    for (const std::int64_t bytes :
         {std::int64_t{0}, std::int64_t{5120}, takes_any_shape ? all : 0}) {
      if (Defect defect = compare_occupancy(
              occupancy_on(device_context().site(), processor, *loaded.kernel, threads, bytes),
              processor.platform)) {
        return spec.name + ": " + *defect;
      }
    }
  }
  return std::nullopt;
}

TEST(own_kernels, every_tuning) {
  label_case(DType::f32);
  expect_no_defect([]() -> Defect {
    const kernels::Processor processor = kernels::processor_of(gemm_context());
    if (processor.vector_width > 0) {
      throw NotApplicable("the GEMM for CPUs has one tuning");
    }
    std::vector<kernels::Tuning> tunings = kernels::capped_tunings(processor);
    for (const kernels::Tile& tile : kernels::tiles) {
      tunings.push_back({tile});
    }
    RefusalTracker refusals;
    for (const kernels::Tuning& tuning : tunings) {
      try {
        kernels::OwnGemm own(own_backend(), device_context().site(), tuning);
        if (const Defect defect = check_gemm(own)) {
          return fmt::format("{} {}", tile_gemm(processor, tuning).name, *defect);
        }
        refusals.add_run();
      } catch (const Unsupported& refusal) {
        refusals.add_refusal(refusal);
      }
    }
    refusals.report();
    return std::nullopt;
  });
}

TEST(own_kernels, compiled_from_ptx) {
  label_case(DType::f32);
  expect_no_defect([] {
    kernels::OwnGemm own(own_backend(), device_context().site());
    own.adopt(
        own_backend()
            .load_ptx(main_gemm(kernels::processor_of(gemm_context())), device_context().site())
            .first);
    return check_gemm(own);
  });
}

TEST(own_kernels, occupancy) {
  expect_no_error([] {
    Defect defect = check_occupancy(main_gemm(kernels::processor_of(gemm_context())), false);
    for (const int payload : kernels::chase_held_words) {
      defect = defect ? defect : check_occupancy(kernels::chase_probe(payload), true);
    }
    if (defect) {
      advise(*defect);
    }
  });
}

}  // namespace
}  // namespace gpuvet::conformance
