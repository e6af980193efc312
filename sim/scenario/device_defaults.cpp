#include "sim/scenario/device_defaults.h"

#include <span>

namespace gpuvet::sim {
namespace {

constexpr int kib = 1024;

struct Model {
  int version;  // Ten times the major version, plus the minor one.
  int multiprocessors;
  int threads;  // Threads, blocks and shared memory are per multiprocessor.
  int blocks;
  int shared_kib;
  int l2_kib;
  int clock_mhz;
  int memory_clock_mhz;
  int memory_bus_bits;
};

constexpr std::array<Model, 8> nvidia_models{{
    {70, 80, 2048, 32, 96, 6144, 1530, 877, 4096},         // V100
    {75, 40, 1024, 16, 64, 4096, 1590, 5001, 256},         // T4
    {80, 108, 2048, 32, 164, 40'960, 1410, 1593, 5120},    // A100
    {86, 82, 1536, 16, 100, 6144, 1695, 9751, 384},        // RTX 3090
    {87, 16, 1536, 16, 164, 4096, 1300, 1300, 256},        // Orin
    {89, 128, 1536, 24, 100, 73'728, 2520, 10'501, 384},   // RTX 4090
    {90, 132, 2048, 32, 228, 51'200, 1980, 2619, 5120},    // H100
    {120, 170, 1536, 24, 100, 98'304, 2407, 14'001, 512},  // RTX 5090
}};

constexpr std::array<Model, 5> amd_models{{
    {90, 64, 2560, 40, 64, 4096, 1500, 945, 2048},    // MI25
    {94, 304, 2048, 32, 64, 4096, 2100, 1300, 8192},  // MI300X, with the L2 of one die
    {103, 2, 2048, 32, 64, 256, 2200, 2000, 128},     // gfx1036, integrated
    {110, 96, 2048, 32, 64, 6144, 2482, 1249, 384},   // RX 7900 XTX
    {120, 64, 2048, 32, 64, 8192, 2520, 1258, 256},   // RX 9070 XT
}};

constexpr Model mi210{90, 104, 2048, 32, 64, 8192, 1700, 1600, 4096};

Model nearest_model(const DeviceSpec& device, Vendor vendor) {
  if (device.architecture.starts_with("gfx90a")) {
    return mi210;  // gfx90a has the same version, 9.0, as gfx900.
  }
  const auto models = vendor == Vendor::nvidia ? std::span<const Model>(nvidia_models) : amd_models;
  Model nearest = models.front();
  for (const Model& model : models) {
    if (model.version <= 10 * device.major + device.minor) {
      nearest = model;
    }
  }
  return nearest;
}

}  // namespace

Limits default_limits(const DeviceSpec& device, Vendor vendor) {
  const bool nvidia = vendor == Vendor::nvidia;
  const Model model = nearest_model(device, vendor);
  const int reserved = nvidia && device.major >= 8 ? kib : 0;
  const int without_opt_in = (nvidia ? 48 : 64) * kib;
  const bool can_opt_in = nvidia && device.major >= 7;
  return {.multiprocessors = model.multiprocessors,
          .warp_size = nvidia || device.major >= 10 ? 32 : 64,
          .threads_per_multiprocessor = model.threads,
          .blocks_per_multiprocessor = model.blocks,
          .shared_bytes_per_block = without_opt_in,
          .shared_bytes_per_block_optin =
              can_opt_in ? model.shared_kib * kib - reserved : without_opt_in,
          .shared_bytes_per_multiprocessor = model.shared_kib * kib,
          .reserved_shared_bytes_per_block = reserved,
          .l2_bytes = model.l2_kib * kib,
          .clock_khz = model.clock_mhz * 1000,
          .memory_clock_khz = model.memory_clock_mhz * 1000,
          .memory_bus_bits = model.memory_bus_bits};
}

Readings default_readings(const Limits& limits) {
  return {.sm_clock_mhz = limits.clock_khz / 1000,
          .max_sm_clock_mhz = limits.clock_khz / 1000,
          .memory_clock_mhz = limits.memory_clock_khz / 1000,
          .max_memory_clock_mhz = limits.memory_clock_khz / 1000};
}

}  // namespace gpuvet::sim
