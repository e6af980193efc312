// NVIDIA's figures are those of cuda_occupancy.h and the CUDA Programming Guide's table of compute
// capabilities. AMD's are those of LLVM's AMDGPU back end.

#include "kernels/occupancy/architecture.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/text/text.h"

namespace gpuvet::kernels {
namespace {

constexpr int kib = 1024;

Architecture nvidia(int capability, int warps, int blocks, int shared_kib) {
  const bool is_ampere_or_later = capability >= 80;
  const int reserved = is_ampere_or_later ? kib : 0;
  return {.name = fmt::format("sm_{}", capability),
          .platform = Platform::cuda,
          .multiprocessor_name = "SM",
          .waves_name = "warps",
          .waves_per_simd = warps / simds_per_multiprocessor,
          .blocks = blocks,
          // cuda_occupancy.h counts barriers from Hopper on.
          .barriers = capability < 90 ? 0
                      : blocks == 32  ? 64
                                      : blocks,
          .has_named_barriers = true,
          .registers_per_lane = 512,
          .register_granule = 8,
          .registers_per_thread = 255,
          .shared_bytes = shared_kib * kib,
          .shared_bytes_per_block = shared_kib * kib - reserved,
          .shared_granule = is_ampere_or_later ? 128 : 256,
          .reserved_shared_bytes = reserved,
          .compiler_reports_waves = false};
}

/// GCN and CDNA. With 512 registers, a thread's accumulation registers come from the same file.
Architecture gfx9(const char* name, int waves_per_simd, int registers, int shared_kib = 64) {
  return {.name = name,
          .platform = Platform::rocm,
          .multiprocessor_name = "CU",
          .wave_size = 64,
          .waves_per_simd = waves_per_simd,
          .blocks = simds_per_multiprocessor * waves_per_simd,
          .barriers = 16,
          .registers_per_lane = registers,
          .register_granule = registers / 64,
          .registers_per_thread = registers,
          .shares_scalar_registers = true,
          .shared_bytes = shared_kib * kib,
          .shared_bytes_per_block = shared_kib * kib,
          .shared_granule = shared_kib * kib / 128};
}

/// RDNA as HIP uses it: waves of 32, and two compute units working as one WGP.
Architecture rdna(const char* name, int waves_per_simd, int registers, int granule) {
  return {.name = name,
          .platform = Platform::rocm,
          .multiprocessor_name = "WGP",
          .waves_per_simd = waves_per_simd,
          .blocks = simds_per_multiprocessor * waves_per_simd,
          .barriers = 32,
          .registers_per_lane = registers,
          .register_granule = granule,
          .registers_per_thread = 256,
          .shared_bytes = 128 * kib,
          .shared_bytes_per_block = 64 * kib,
          .shared_granule = 512};
}

std::vector<Architecture> list_architectures() {
  std::vector<Architecture> all{
      nvidia(70, 64, 32, 96),   nvidia(72, 64, 32, 96),   nvidia(75, 32, 16, 64),
      nvidia(80, 64, 32, 164),  nvidia(86, 48, 16, 100),  nvidia(87, 48, 16, 164),
      nvidia(88, 48, 16, 100),  nvidia(89, 48, 24, 100),  nvidia(90, 64, 32, 228),
      nvidia(100, 64, 32, 228), nvidia(101, 48, 24, 228), nvidia(103, 64, 32, 228),
      nvidia(110, 48, 24, 228), nvidia(120, 48, 24, 100), nvidia(121, 48, 24, 100)};
  for (const char* name : {"gfx900", "gfx906", "gfx908"}) {
    all.push_back(gfx9(name, 10, 256));
  }
  for (const char* name : {"gfx90a", "gfx940", "gfx941", "gfx942"}) {
    all.push_back(gfx9(name, 8, 512));
  }
  all.push_back(gfx9("gfx950", 8, 512, 160));
  for (const char* name : {"gfx1010", "gfx1011", "gfx1012"}) {
    all.push_back(rdna(name, 20, 1024, 8));
  }
  for (const char* name : {"gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035",
                           "gfx1036", "gfx1102", "gfx1103", "gfx1150", "gfx1152"}) {
    all.push_back(rdna(name, 16, 1024, 16));
  }
  for (const char* name : {"gfx1100", "gfx1101", "gfx1151", "gfx1200", "gfx1201"}) {
    all.push_back(rdna(name, 16, 1536, 24));
  }
  return all;
}

}  // namespace

const std::vector<Architecture>& known_architectures() {
  static const std::vector<Architecture> all = list_architectures();
  return all;
}

std::string without_features(std::string_view architecture) {
  return std::string(architecture.substr(0, architecture.find(':')));
}

std::optional<Architecture> find_architecture(std::string_view name) {
  std::string plain = without_features(name);
  if (plain.starts_with("sm_") && (plain.ends_with('a') || plain.ends_with('f'))) {
    plain.pop_back();
  }
  const auto found = std::ranges::find(known_architectures(), plain, &Architecture::name);
  return found == known_architectures().end() ? std::nullopt : std::optional(*found);
}

Architecture parse_architecture(std::string_view name) {
  if (std::optional<Architecture> found = find_architecture(to_lower(name))) {
    return *found;
  }
  std::vector<std::string> names;
  std::ranges::transform(known_architectures(), std::back_inserter(names), &Architecture::name);
  std::ranges::sort(names, version_less);
  throw UsageError(
      fmt::format("unknown architecture '{}'; choose from: {}", name, join(names, ", ")));
}

}  // namespace gpuvet::kernels
