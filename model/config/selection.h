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

/// For a target that cannot run the occupancy sweep.
inline UsageError needs_own_kernels(const std::string& target) {
  return UsageError(
      "that sweep runs gpuvet's own kernels: name tile-cuda, tile-hip or tile-opencl, not " +
      target);
}

/// `--target NAME[@PATH]`.
struct TargetSpec {
  std::string name;
  std::string pin;  // An absolute path to a library or its folder; empty to search.

  bool operator==(const TargetSpec&) const = default;
};

/// `--require PLATFORM[:COUNT]`.
struct Requirement {
  Platform platform = Platform::cuda;
  std::size_t devices = 1;
  bool has_count = false;
};

/// However each API or tool spells it. An empty one matches none.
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

/// Throws UsageError, as for a name that is not among `known`.
TargetSpec parse_target(std::string_view text, const std::vector<std::string>& known);
std::string to_string(const TargetSpec& target);

/// The targets that GPUVET_TARGET lists, with commas between them.
std::vector<std::string> targets_in_environment();

/// Throws UsageError. The limit keeps a seed exact in tools that read JSON numbers as doubles.
std::int64_t parse_seed(std::string_view text);

/// Reads a comma-separated list, which may be empty. Throws UsageError.
std::vector<Requirement> parse_requirements(std::string_view text);

/// How many devices the requirements demand of a platform; 0 if they do not name it.
std::size_t required_devices(const std::vector<Requirement>& requirements, Platform platform);

/// The devices that a run uses, or why there are none.
struct DeviceChoice {
  std::vector<DeviceStack> device_stacks;
  std::optional<Diagnostic> problem;
};

DeviceChoice choose_devices(const std::vector<DeviceStack>& visible, const DeviceSelector& selector,
                            std::size_t required);

}  // namespace gpuvet
