#pragma once

// Tells apart GPUs that report the same name, such as an MI250 and an MI250X, or SPX and CPX mode.

#include <string>
#include <vector>

#include "model/result/result.h"

namespace gpuvet {

/// An unknown field is empty or 0, and matches any value. For a CPU, every field is unknown.
struct HardwareSpec {
  std::string architecture;  // Without feature suffixes such as ":xnack-".
  std::int64_t multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::string compute_partition;
  std::string memory_partition;

  static HardwareSpec of(const Run& run);

  /// True if no field is known to differ.
  bool matches(const HardwareSpec& other) const;
  /// Fills in the unknown fields from `other`.
  void complete_from(const HardwareSpec& other);
  /// Such as "gfx942, 38 multiprocessors, 24.0 GiB, CPX, NPS4".
  std::string describe() const;
};

/// The device's name, without the version of LLVM that Mesa's Vulkan drivers put in it.
std::string model_name(const Run& run);

/// True if the devices have the same model name and matching specs.
bool is_same_hardware(const Run& first, const Run& second);

/// The other runs of the same target on cards of the same model and partitioning.
std::vector<const Run*> equal_cards(const Run& run, const std::vector<Run>& runs);

/// The number of GPUs that the runs used, however many targets used each.
std::size_t count_gpus(const std::vector<Run>& runs);

}  // namespace gpuvet
