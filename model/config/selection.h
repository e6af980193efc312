#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/device/stack.h"
#include "model/platform.h"

namespace gpuvet {

enum class Tier { quick, full };

constexpr EnumNames<Tier, 2> names_of(Tier /*tag*/) {
  return {{{Tier::quick, "quick"}, {Tier::full, "full"}}};
}

enum class SweepKind { gemm, occupancy, driver };

constexpr EnumNames<SweepKind, 3> names_of(SweepKind /*tag*/) {
  return {{{SweepKind::gemm, "gemm"},
           {SweepKind::occupancy, "occupancy"},
           {SweepKind::driver, "driver"}}};
}

/// The error for a target that cannot run the occupancy sweep.
inline UsageError needs_own_kernels(const std::string& target) {
  return UsageError(
      "the occupancy sweep runs gpuvet's own kernels: use tile-cuda, tile-hip or tile-opencl, "
      "not " +
      target);
}

/// `--target NAME[@PATH]`.
struct TargetSpec {
  std::string name;
  std::string pin;  // The absolute path of the library or its folder. Empty to search for it.

  bool operator==(const TargetSpec&) const = default;
};

/// `--require PLATFORM[:COUNT]`.
struct Requirement {
  Platform platform = Platform::cuda;
  std::size_t devices = 1;
};

bool is_uuid(std::string_view text);

/// Ignores case, dashes and the "GPU-" or "MIG-" prefix. An empty UUID matches nothing.
bool is_same_uuid(std::string_view first, std::string_view second);

/// `--device INDEX|UUID|all`.
class DeviceSelector {
 public:
  /// Throws UsageError.
  explicit DeviceSelector(std::string_view text = "all");

  bool matches(const DeviceInfo& device) const;
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// Splits NAME[@PATH] without checking it. The path stays as it was typed.
TargetSpec split_target(std::string_view text);

/// Throws UsageError if the name is not in `known`, or if the path is missing after an @.
TargetSpec parse_target(std::string_view text, const std::vector<std::string>& known);
std::string to_string(const TargetSpec& target);

/// Parses a comma-separated list, which may be empty. Throws UsageError.
std::vector<Requirement> parse_requirements(std::string_view text);

/// Returns how many devices of a platform are required, or 0 if the platform is not.
std::size_t required_devices(const std::vector<Requirement>& requirements, Platform platform);

/// The devices that a run uses, or why there are none.
struct DeviceChoice {
  std::vector<DeviceStack> device_stacks;
  std::optional<Diagnostic> diagnostic;
};

DeviceChoice choose_devices(const std::vector<DeviceStack>& visible, const DeviceSelector& selector,
                            std::size_t required);

}  // namespace gpuvet
