#include <atomic>
#include <cstring>
#include <string_view>

#include "sim/facades/facade.h"

namespace gpuvet::sim::amd_smi {
namespace {

enum SmiStatus {
  success = 0,
  invalid = 1,
  not_supported = 2,
  not_started = 32,
  driver_not_loaded = 34,
  insufficient_size = 41,
};

Call smi_call(const char* name) {
  return {name, Vendor::amd, library_release, Api::nvml, &library_copy};
}

int translate(Outcome outcome) {
  return outcome.verbatim                            ? outcome.code()
         : outcome.ok()                              ? success
         : outcome.status == Status::not_initialized ? not_started
         : outcome.status == Status::no_device       ? driver_not_loaded
                                                     : invalid;
}

/// `fill` gives the status.
int sense(const char* name, NvmlHandle gpu, const void* answer, const auto& fill) {
  SensorFacts facts;
  const int status = translate(engine::read_sensors(smi_call(name), gpu, facts));
  return status != success ? status : answer == nullptr ? invalid : fill(facts);
}

template <class Field>
int put(void* structure, std::size_t offset, std::int64_t value) {
  const auto field = static_cast<Field>(value);
  std::memcpy(static_cast<std::byte*>(structure) + offset, &field, sizeof field);
  return success;
}

/// Only an MI300 or later can be partitioned.
int write_partition(const char* name, NvmlHandle gpu, const char* SensorFacts::* mode, char* text,
                    std::uint32_t size) {
  return sense(name, gpu, size > 0 ? text : nullptr, [&](const SensorFacts& facts) {
    if (facts.major != 9 || facts.minor < 4) {
      return not_supported;
    }
    const std::string_view whole = facts.*mode;
    text[whole.copy(text, size - 1)] = '\0';
    return whole.size() < size ? success : insufficient_size;
  });
}

/// The scenario's reasons are NVML's bits.
constexpr std::int64_t for_power = 0x4;
constexpr std::int64_t for_slowdown = 0x88;
constexpr std::int64_t for_heat = 0x60;

}  // namespace

// The starts are not counted: one shutdown undoes them all.
GPUVET_SIM_EXPORT int amdsmi_init(std::uint64_t /*processors*/) {
  return translate(library_copy.starts > 0 ? engine::enter(smi_call(__func__))
                                           : engine::start_nvml(smi_call(__func__), 0));
}

GPUVET_SIM_EXPORT int amdsmi_shut_down() {
  return translate(library_copy.starts > 0 ? engine::stop_nvml(smi_call(__func__))
                                           : engine::enter(smi_call(__func__)));
}

// A socket's handle is its GPU's index, from 1.
GPUVET_SIM_EXPORT int amdsmi_get_socket_handles(std::uint32_t* count, std::uintptr_t* sockets) {
  SystemFacts facts;
  const int status = translate(engine::describe_system(smi_call(__func__), facts));
  if (status != success || count == nullptr) {
    return status != success ? status : invalid;
  }
  *count = sockets == nullptr ? facts.device_count : std::min(*count, facts.device_count);
  for (std::uint32_t i = 0; sockets != nullptr && i < *count; ++i) {
    sockets[i] = i + 1;
  }
  return success;
}

GPUVET_SIM_EXPORT int amdsmi_get_processor_handles(std::uintptr_t socket, std::uint32_t* count,
                                                   NvmlHandle* processors) {
  NvmlHandle gpu{};
  const Outcome outcome =
      engine::nvml_device_at(smi_call(__func__), static_cast<unsigned>(socket - 1), &gpu);
  if (outcome.ok() && count != nullptr && *count > 0 && processors != nullptr) {
    *processors = gpu;
  }
  return translate(answer(outcome, count, 1));
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_bdf_id(NvmlHandle gpu, std::uint64_t* id) {
  return sense(__func__, gpu, id, [&](const SensorFacts& facts) {
    return put<std::uint64_t>(id, 0, facts.pci_bus << 8);
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_asic_info(NvmlHandle gpu, char* info) {
  return sense(__func__, gpu, info, [&](const SensorFacts& facts) {
    std::memset(info, 0, library_release < 7 ? 448 : 896);
    std::string_view(facts.name).copy(info, 63);
    return success;
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_memory_total(NvmlHandle gpu, int kind, std::uint64_t* bytes) {
  return sense(__func__, gpu, bytes, [&](const SensorFacts& facts) {
    *bytes = facts.usable_bytes;
    return kind == 0 ? success : not_supported;
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_memory_usage(NvmlHandle gpu, int kind, std::uint64_t* bytes) {
  return sense(__func__, gpu, bytes, [&](const SensorFacts& facts) {
    *bytes = facts.used_bytes;
    return kind == 0 ? success : not_supported;
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_clock_info(NvmlHandle gpu, int clock, void* info) {
  return sense(__func__, gpu, info, [&](const SensorFacts& facts) -> int {
    const Readings& now = facts.readings;
    if (clock != 0 && clock != 4) {
      return not_supported;
    }
    std::memset(info, 0, 32);
    put<std::uint32_t>(info, 0, clock == 0 ? now.sm_clock_mhz : now.memory_clock_mhz);
    return put<std::uint32_t>(info, 8,
                              clock == 0 ? now.max_sm_clock_mhz : now.max_memory_clock_mhz);
  });
}

// An MI300 has a sensor at the hot spot, and none at the edge.
GPUVET_SIM_EXPORT int amdsmi_get_temp_metric(NvmlHandle gpu, int sensor, int metric,
                                             std::int64_t* celsius) {
  return sense(__func__, gpu, celsius, [&](const SensorFacts& facts) -> int {
    const bool has_sensor = sensor == 1 || (sensor == 0 && !facts.counts_throttling);
    return has_sensor && metric == 0
               ? put<std::int64_t>(celsius, 0, facts.readings.temperature_celsius)
               : not_supported;
  });
}

// An MI300 gives its present power, and other GPUs an average. From ROCm 6.4 they follow a field
// of 64 bits, which ROCm 7 sets to whichever the GPU has.
GPUVET_SIM_EXPORT int amdsmi_get_power_info(NvmlHandle gpu, void* info) {
  return sense(__func__, gpu, info, [&](const SensorFacts& facts) {
    const std::int64_t watts = facts.readings.power_milliwatts / 1000;
    const std::size_t first = library_soname < 25 ? 0 : 8;
    std::memset(info, 0, library_soname < 25 ? 68 : library_soname == 25 ? 40 : 192);
    put<std::uint64_t>(info, 0, library_soname > 25 ? watts : 0);
    put<std::uint32_t>(info, first, facts.counts_throttling ? watts : UINT16_MAX);
    return put<std::uint32_t>(info, first + 4, facts.counts_throttling ? UINT16_MAX : watts);
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_power_cap_info(NvmlHandle gpu, std::uint32_t /*sensor*/,
                                                void* info) {
  return sense(__func__, gpu, info, [&](const SensorFacts& facts) {
    std::memset(info, 0, 64);
    const std::int64_t milliwatts = facts.readings.power_limit_milliwatts;
    return put<std::uint64_t>(info, 0, library_soname < 24 ? milliwatts / 1000 : 1000 * milliwatts);
  });
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_compute_partition(NvmlHandle gpu, char* mode,
                                                       std::uint32_t size) {
  return write_partition(__func__, gpu, &SensorFacts::compute_partition, mode, size);
}

GPUVET_SIM_EXPORT int amdsmi_get_gpu_memory_partition(NvmlHandle gpu, char* mode,
                                                      std::uint32_t size) {
  return write_partition(__func__, gpu, &SensorFacts::memory_partition, mode, size);
}

// Only the fields about throttling. All the others read as absent.
GPUVET_SIM_EXPORT int amdsmi_get_gpu_metrics_info(NvmlHandle gpu, void* metrics) {
  static std::atomic<std::int64_t> ticks = 0;
  return sense(__func__, gpu, metrics, [&](const SensorFacts& facts) {
    const auto is = [&](std::int64_t reasons) -> std::int64_t {
      return (facts.readings.throttle_reasons & reasons) != 0 ? 1 : 0;
    };
    std::memset(metrics, 0xff, library_release < 7 ? 1832 : 4544);
    if (!facts.counts_throttling) {
      constexpr std::int64_t hotspot = std::int64_t{1} << 36;  // As RDNA 3 has it, even when idle.
      return put<std::uint64_t>(metrics, 112,
                                hotspot | is(for_power) | is(for_heat | for_slowdown) << 32);
    }
    const std::int64_t now = ++ticks;
    std::size_t offset = 424;
    for (const std::int64_t rate :
         std::array<std::int64_t, 6>{1, is(for_slowdown), is(for_power), is(for_heat), 0, 0}) {
      put<std::uint64_t>(metrics, std::exchange(offset, offset + 8), rate * now);
    }
    return 0;
  });
}

}  // namespace gpuvet::sim::amd_smi
