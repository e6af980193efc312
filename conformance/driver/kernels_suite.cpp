// What only our own kernels can show of a driver: its compiler, and its count of resident blocks.

#include <fmt/format.h>

#include "conformance/gemm/trial_cases.h"
#include "conformance/harness/problem_tally.h"
#include "kernels/targets/own_gemm.h"

namespace gpuvet::conformance {
namespace {

kernels::KernelBackend& own_backend() {
  return kernels::KernelBackend::of(engine().backend());
}

/// Whole and ragged tiles, through both the aligned and the unaligned loads.
Defect check_gemm(kernels::OwnGemm& own) {
  Workbench bench(engine().device(), engine().stream(), own, case_seed());
  for (const Shape shape : {Shape{260, 132, 40}, Shape{129, 257, 19}}) {
    if (const std::optional<Flaw> flaw =
            bench.run({with_storage({.shape = shape, .alpha = 2, .beta = -1})})) {
      return fmt::format("at {}: {}", to_string(shape), flaw->text);
    }
  }
  return std::nullopt;
}

/// HIP's own count is a cautious one: it takes one compute unit's shared memory where two work as
/// one, and at most 8 waves on a SIMD that holds 10.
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

/// Each block size that the kernel takes, with none, some and all of the shared memory.
Defect check_occupancy(const kernels::KernelSpec& spec, bool takes_any_shape) {
  const kernels::Processor processor = kernels::processor_of(engine());
  const kernels::LoadedKernel loaded = load_in_case(own_backend(), spec, engine().site());
  const DeviceLimits limits = kernels::code_device(engine().site()).limits();
  const std::int64_t all =
      limits.shared_bytes_per_block_opt_in.value_or(limits.shared_bytes_per_block.value_or(0));
  const int most_threads =
      takes_any_shape ? loaded.kernel->attributes().max_threads_per_block : spec.threads;
  for (int threads = takes_any_shape ? 32 : spec.threads; threads <= most_threads; threads += 32) {
    for (const std::int64_t bytes :
         {std::int64_t{0}, std::int64_t{5120}, takes_any_shape ? all : 0}) {
      if (Defect defect = compare_occupancy(
              occupancy_on(engine().site(), processor, *loaded.kernel, threads, bytes),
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
    const kernels::Processor processor = kernels::processor_of(engine());
    if (processor.vector_width > 0) {
      throw NotApplicable("the GEMM for CPUs has one tuning");
    }
    std::vector<kernels::Tuning> tunings = kernels::capped_tunings(processor);
    for (const kernels::Tile& tile : kernels::tiles) {
      tunings.push_back({tile});
    }
    ProblemTally tally;
    for (const kernels::Tuning& tuning : tunings) {
      try {
        kernels::OwnGemm own(own_backend(), engine().site(), tuning);
        if (const Defect defect = check_gemm(own)) {
          return fmt::format("{} {}", tile_gemm(processor, tuning).name, *defect);
        }
        tally.add_run();
      } catch (const Unsupported& refusal) {
        tally.add_refusal(refusal);
      }
    }
    tally.report();
    return std::nullopt;
  });
}

TEST(own_kernels, compiled_from_ptx) {
  label_case(DType::f32);
  expect_no_defect([] {
    kernels::OwnGemm own(own_backend(), engine().site());
    own.adopt(
        own_backend().load_ptx(main_gemm(kernels::processor_of(engine())), engine().site()).first);
    return check_gemm(own);
  });
}

TEST(own_kernels, occupancy) {
  expect_no_defect([]() -> Defect {
    Defect defect = check_occupancy(main_gemm(kernels::processor_of(engine())), false);
    for (const int words : kernels::chase_held_words) {
      defect = defect ? defect : check_occupancy(kernels::chase_probe(words), true);
    }
    if (defect) {
      advise(*defect);
    }
    return std::nullopt;
  });
}

}  // namespace
}  // namespace gpuvet::conformance
