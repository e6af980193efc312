#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/config/selection.h"

namespace gpuvet::kernels {

/// On both vendors' GPUs, a multiprocessor has this many schedulers, each with its own registers.
inline constexpr int simds_per_multiprocessor = 4;
inline constexpr int max_threads_per_block = 1024;

/// The resources of one multiprocessor: an SM, a CDNA compute unit, or an RDNA work-group
/// processor.
struct Architecture {
  std::string name;
  Platform platform{};
  std::string_view multiprocessor_name;  // The vendor's term: SM, CU or WGP.
  std::string_view waves_name = "waves";
  int wave_size = 32;
  int waves_per_simd = 0;
  int blocks = 0;
  int barriers = 0;
  bool has_named_barriers = false;  // If not, a block of several waves uses exactly one barrier.
  int registers_per_lane = 0;       // Per SIMD, shared among its waves.
  int register_granule = 0;
  int registers_per_thread = 0;
  bool shares_scalar_registers = false;
  int shared_bytes = 0;
  int shared_bytes_per_block = 0;  // With opt-in.
  int shared_granule = 0;
  int reserved_shared_bytes = 0;       // Per block.
  bool compiler_reports_waves = true;  // The compiler logs waves per SIMD.

  int waves() const { return simds_per_multiprocessor * waves_per_simd; }
};

const std::vector<Architecture>& known_architectures();

/// Returns "gfx942" for "gfx942:sramecc+:xnack-". Code built for that runs with any features.
std::string without_features(std::string_view architecture);

/// Accepts names such as "sm_90", "sm_90a" and "gfx942:xnack-".
std::optional<Architecture> find_architecture(std::string_view name);

/// Like find_architecture, ignoring letter case. Throws UsageError, which lists the known names.
Architecture parse_architecture(std::string_view name);

}  // namespace gpuvet::kernels
