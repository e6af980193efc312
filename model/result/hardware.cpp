#include "model/result/hardware.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text/text.h"

namespace gpuvet {
namespace {

/// Drivers reserve different amounts, and ECC takes up to an eighth of GDDR memory.
constexpr double min_memory_ratio = 0.85;

template <class T>
bool equal_or_unknown(const T& one, const T& other) {
  return one == T{} || other == T{} || one == other;
}

template <class T>
void set_if_unknown(T& field, const T& value) {
  if (field == T{}) {
    field = value;
  }
}

}  // namespace

HardwareSpec HardwareSpec::of(const Run& run) {
  const DeviceInfo& device = run.device();
  if (device.kind == DeviceKind::cpu) {
    return {};
  }
  return {device.architecture.substr(0, device.architecture.find(':')),
          device.multiprocessors.value_or(0), device.memory_bytes, run.setup.compute_partition,
          run.setup.memory_partition};
}

bool HardwareSpec::matches(const HardwareSpec& other) const {
  const auto [less, more] = std::minmax(memory_bytes, other.memory_bytes);
  return (less == 0 || static_cast<double>(less) >= min_memory_ratio * static_cast<double>(more)) &&
         equal_or_unknown(architecture, other.architecture) &&
         equal_or_unknown(multiprocessors, other.multiprocessors) &&
         equal_or_unknown(compute_partition, other.compute_partition) &&
         equal_or_unknown(memory_partition, other.memory_partition);
}

void HardwareSpec::complete_from(const HardwareSpec& other) {
  set_if_unknown(architecture, other.architecture);
  set_if_unknown(multiprocessors, other.multiprocessors);
  set_if_unknown(memory_bytes, other.memory_bytes);
  set_if_unknown(compute_partition, other.compute_partition);
  set_if_unknown(memory_partition, other.memory_partition);
}

std::string HardwareSpec::describe() const {
  return comma_list({architecture,
                     multiprocessors > 0 ? count_of(multiprocessors, "multiprocessor") : "",
                     memory_bytes > 0 ? format_bytes(static_cast<double>(memory_bytes)) : "",
                     compute_partition, memory_partition});
}

std::string model_name(const Run& run) {
  std::string name = run.device().name;
  // "llvmpipe (LLVM 15.0.6, 256 bits)". An OpenCL device's baselines are stored under its whole
  // name.
  const std::size_t start = name.find("(LLVM ");
  const std::size_t end = name.find(", ", start);
  if (run.is_ggml() && end != std::string::npos) {
    name.replace(start, end + 2 - start, "(");
  }
  return name;
}

bool is_same_hardware(const Run& first, const Run& second) {
  return model_name(first) == model_name(second) &&
         HardwareSpec::of(first).matches(HardwareSpec::of(second));
}

std::vector<const Run*> equal_cards(const Run& run, const std::vector<Run>& runs) {
  std::vector<const Run*> equals;
  for (const Run& other : runs) {
    if (other.label != run.label && other.target == run.target && is_same_hardware(other, run) &&
        other.setup.mig_profile == run.setup.mig_profile) {
      equals.push_back(&other);
    }
  }
  return equals;
}

// Two APIs may give one card different UUIDs, so each model is counted by the target with the most.
std::size_t count_gpus(const std::vector<Run>& runs) {
  using Gpus = std::set<std::pair<std::string, int>>;
  std::map<std::string, std::map<std::string, Gpus>> by_model_and_target;
  for (const Run& run : runs) {
    if (const DeviceInfo& device = run.device(); device.kind != DeviceKind::cpu) {
      // Vulkan has names of its own, so a card goes by the name that its first run gave it.
      const Run& first = *std::ranges::find_if(runs, [&](const Run& other) {
        return &other == &run || (!device.pci_address.empty() && other.target != run.target &&
                                  other.device().pci_address == device.pci_address);
      });
      by_model_and_target[first.device().name][run.target.name].emplace(device.uuid, device.index);
    }
  }
  std::size_t total = 0;
  for (const auto& [model, by_target] : by_model_and_target) {
    std::size_t most = 0;
    for (const auto& [target, gpus] : by_target) {
      most = std::max(most, gpus.size());
    }
    total += most;
  }
  return total;
}

}  // namespace gpuvet
