#pragma once

// What tells apart two GPUs of one name, such as an MI250 and an MI250X, or SPX and CPX.

#include <string>
#include <vector>

#include "model/result/result.h"
#include "results/sequences.h"

namespace gpuvet {

/// A field is empty or 0 if it is unknown, and then matches any value. A CPU has none.
struct HardwareSpec {
  std::string architecture;  // Without features.
  std::int64_t multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  std::string compute_partition;
  std::string memory_partition;

  static HardwareSpec of(const Run& run);

  /// True if no field is known to differ.
  bool matches(const HardwareSpec& other) const;
  /// Takes from `other` what is unknown here.
  void complete_from(const HardwareSpec& other);
  /// Such as "gfx942, 38 multiprocessors, 24.0 GiB, CPX, NPS4".
  std::string describe() const;
};

/// True if the devices have one name and matching specs.
bool is_same_hardware(const Run& first, const Run& second);

/// A value for each kind of hardware among runs whose devices have one name.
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

  /// Calls `visit` with each value and `title`, to which the spec is added if there are several.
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
