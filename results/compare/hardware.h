#pragma once

// Tells apart GPUs that report the same name, such as an MI250 and an MI250X, or SPX and CPX mode.

#include <string>
#include <vector>

#include "model/result/result.h"
#include "results/sequences.h"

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

/// True if the devices have the same name and matching specs.
bool is_same_hardware(const Run& first, const Run& second);

/// A map from HardwareSpec to Value, for runs whose devices have the same name.
template <class Value>
class ByHardware {
 public:
  /// A run that matches several kinds joins the first.
  Value& operator[](const Run& run) {
    const HardwareSpec spec = HardwareSpec::of(run);
    Kind& kind = find_or_add(kinds_, [&](const Kind& one) { return one.spec.matches(spec); });
    kind.spec.complete_from(spec);
    return kind.value;
  }

  /// Calls visit(title, value) for each kind. With several kinds, the title includes the spec.
  void for_each(const std::string& title, const auto& visit) {
    for (Kind& kind : kinds_) {
      visit(kinds_.size() > 1 ? title + " [" + kind.spec.describe() + ']' : title, kind.value);
    }
  }

 private:
  struct Kind {
    HardwareSpec spec;
    Value value;
  };

  std::vector<Kind> kinds_;
};

}  // namespace gpuvet
