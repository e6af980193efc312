#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/config/commands.h"
#include "model/config/driver_settings.h"
#include "model/config/gemm_choice.h"
#include "model/config/selection.h"
#include "model/workload/user_workload.h"

namespace gpuvet {

inline constexpr double default_threshold_percent = 5;

enum class BisectFor { both, speed, conformance };

constexpr EnumNames<BisectFor, 3> names_of(BisectFor /*tag*/) {
  return {{{BisectFor::both, "both"},
           {BisectFor::speed, "speed"},
           {BisectFor::conformance, "conformance"}}};
}

/// Everything that the user asked for, in the one form that commands, workers and results share.
/// Most members are declared in flags.def. A flag that a command lacks leaves its member empty.
///
/// Types, shapes and the like are kept as their canonical names, so that a result from another
/// release still opens. The functions below parse them, and throw UsageError for an unknown name.
struct RunConfig {
  Cmd command = Cmd::none;
  std::vector<std::string> arguments;  // The command's positional arguments.
  std::int64_t seed = 1;
  std::string device = "all";
  DriverSettings drivers;
  std::array<DriverPins, 2> side_pins;  // For A and B in `gpuvet ab`. They override `drivers`.

#define SETTING(Type, member, ...) Type member{};
#define OPTION(Type, member, ...) Type member{};
#include "model/config/flags.def"

  DeviceSelector device_selector() const { return DeviceSelector(device); }
  std::vector<Requirement> requirements() const;
  Tier conformance_tier() const;
  SweepKind sweep_kind() const;
  GemmChoice gemm_choice() const;

  bool operator==(const RunConfig&) const = default;
};

/// The stored fields, for core/json/json_mapping.h.
void fields(auto& io, RunConfig& config) {
  io("seed", config.seed);
  io("device", config.device);
#define GPUVET_PIN(name, ...)                                                                  \
  io.optional(traits_of(Platform::name).has_driver_manifests ? #name "_driver" : #name "_lib", \
              config.drivers.pins[Platform::name]);
  GPUVET_PLATFORMS(GPUVET_PIN)
#undef GPUVET_PIN
  io.optional("module_loading", config.drivers.module_loading);
  io.optional("compiling", config.drivers.compiling);
  io.optional("kernel_cache", config.drivers.kernel_cache);
  io.optional("tile_variant", config.drivers.tile_variant);
  io.optional("python", config.drivers.python);
#define SETTING(Type, member, ...) io.optional(#member, config.member);
#include "model/config/flags.def"  // NOLINT(readability-duplicate-include)
}

}  // namespace gpuvet
