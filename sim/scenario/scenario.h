#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_names.h"
#include "sim/scenario/fault.h"
#include "sim/scenario/figures.h"
#include "sim/scenario/vendor.h"

namespace gpuvet::sim {

constexpr EnumNames<Vendor, 3> names_of(Vendor /*tag*/) {
  return {{{Vendor::nvidia, "nvidia"}, {Vendor::amd, "amd"}, {Vendor::cpu, "cpu"}}};
}

/// What a correct library may do.
enum class Liberty {
  truncating_sums,
  split_k,
  atomics,
  flushed_subnormals,
  few_int8_layouts,
  chatter,
  exact_tf32,
};

constexpr EnumNames<Liberty, 7> names_of(Liberty /*tag*/) {
  return {{{Liberty::truncating_sums, "truncating_sums"},
           {Liberty::split_k, "split_k"},
           {Liberty::atomics, "atomics"},
           {Liberty::flushed_subnormals, "flushed_subnormals"},
           {Liberty::few_int8_layouts, "few_int8_layouts"},
           {Liberty::chatter, "chatter"},
           {Liberty::exact_tf32, "exact_tf32"}}};
}

/// What may lie where a library should.
enum class Breakage { empty, text, foreign, unrelated };

constexpr EnumNames<Breakage, 4> names_of(Breakage /*tag*/) {
  return {{{Breakage::empty, "empty"},
           {Breakage::text, "text"},
           {Breakage::foreign, "foreign"},
           {Breakage::unrelated, "unrelated"}}};
}

struct BrokenLibrary {
  std::string library;
  Breakage as = Breakage::empty;
};

struct DeviceSpec {
  std::string name;
  std::uint64_t memory_bytes = 0;
  std::string architecture;
  int major = 0;  // These two follow from the architecture.
  int minor = 0;
  Uuid uuid{};
  std::optional<Uuid> mig_uuid;
  bool integrated = false;
  Limits limits;
  Readings readings;
  std::string compute_partition = "SPX";  // Only an MI300 or later has these two.
  std::string memory_partition = "NPS1";
};

/// "GPU-" or "MIG-" and the UUID, as the vendor's tools write it.
std::string uuid_name(std::string_view prefix, const Uuid& uuid, Vendor vendor);

/// "gfx942" for "gfx942:sramecc+:xnack-".
inline std::string without_features(const std::string& architecture) {
  return architecture.substr(0, architecture.find(':'));
}

/// A simulated machine. docs/reference/simulator/scenarios.md describes the fields.
struct Scenario {
  std::string description;
  Vendor vendor = Vendor::nvidia;
  int release = 0;
  std::string kernel_driver;
  std::string user_driver;
  bool stub_driver = false;
  int cuda_driver_version = 0;
  std::vector<DeviceSpec> devices;
  std::vector<int> nvml_order;
  std::vector<std::string> kernel_architectures;  // Without features.
  bool gpu_present = true;
  int unlisted_gpus =
      0;  // Further GPUs, like the first, that have nodes and that no library lists.
  double speed_gflops = 0;
  double speed_noise_percent = 0;
  std::vector<std::string> missing_symbols;
  std::vector<std::string> missing_libraries;
  std::vector<BrokenLibrary> broken_libraries;
  std::vector<Fault> faults;
  std::vector<Liberty> liberties;
  std::optional<int> amd_smi_soname;

  bool takes(Liberty liberty) const { return std::ranges::count(liberties, liberty) != 0; }
};

/// What a libcuda that is loaded supports, even on a machine that was meant to have none.
inline int libcuda_version(const Scenario& scenario) {
  return scenario.cuda_driver_version != 0 ? scenario.cuda_driver_version : 13'000;
}

inline constexpr std::size_t max_scenario_bytes = 1 << 20;

/// Throws UsageError, naming `file` and the field.
Scenario parse_scenario(std::string_view text, std::string_view file);

/// One device (none for cpu) and no faults: what a scenario gives when it names only its vendor.
Scenario healthy_scenario(Vendor vendor);

}  // namespace gpuvet::sim
