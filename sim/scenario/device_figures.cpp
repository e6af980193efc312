#include "sim/scenario/device_figures.h"

#include <span>

namespace gpuvet::sim {
namespace {

constexpr int kib = 1024;

struct Model {
  int version;  // Ten times the major version, plus the minor one.
  int multiprocessors;
  int threads;  // These three are for each multiprocessor.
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
    return mi210;  // Its version is that of gfx900.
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

template <class Figures, class Number>
struct Figure {
  const char* name;
  Number Figures::* member;
  std::int64_t lowest = 0;
  std::int64_t highest = INT32_MAX;
};

template <class Figures, class Number>
void override_figures(const JsonField& field, Figures& figures,
                      std::initializer_list<Figure<Figures, Number>> table) {
  std::vector<std::string_view> names;
  for (const auto& figure : table) {
    names.emplace_back(figure.name);
  }
  field.allow_only(names);
  for (const auto& figure : table) {
    if (const auto value = field.find(figure.name)) {
      figures.*figure.member = static_cast<Number>(value->integer(figure.lowest, figure.highest));
    }
  }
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

// Most may be 0, because real runtimes do report that.
void override_limits(const JsonField& field, Limits& limits) {
  override_figures<Limits, int>(
      field, limits,
      {{"multiprocessors", &Limits::multiprocessors, 1, 4096},
       {"warp_size", &Limits::warp_size},
       {"threads_per_block", &Limits::threads_per_block, 1},
       {"threads_per_multiprocessor", &Limits::threads_per_multiprocessor},
       {"blocks_per_multiprocessor", &Limits::blocks_per_multiprocessor},
       {"registers_per_block", &Limits::registers_per_block},
       {"registers_per_multiprocessor", &Limits::registers_per_multiprocessor},
       {"shared_bytes_per_block", &Limits::shared_bytes_per_block},
       {"shared_bytes_per_block_optin", &Limits::shared_bytes_per_block_optin},
       {"shared_bytes_per_multiprocessor", &Limits::shared_bytes_per_multiprocessor},
       {"reserved_shared_bytes_per_block", &Limits::reserved_shared_bytes_per_block},
       {"l2_bytes", &Limits::l2_bytes},
       {"clock_khz", &Limits::clock_khz},
       {"memory_clock_khz", &Limits::memory_clock_khz},
       {"memory_bus_bits", &Limits::memory_bus_bits}});
}

void override_readings(const JsonField& field, Readings& readings) {
  override_figures<Readings, std::int64_t>(
      field, readings,
      {{"temperature_celsius", &Readings::temperature_celsius},
       {"power_milliwatts", &Readings::power_milliwatts},
       {"power_limit_milliwatts", &Readings::power_limit_milliwatts},
       {"sm_clock_mhz", &Readings::sm_clock_mhz},
       {"max_sm_clock_mhz", &Readings::max_sm_clock_mhz},
       {"memory_clock_mhz", &Readings::memory_clock_mhz},
       {"max_memory_clock_mhz", &Readings::max_memory_clock_mhz},
       {"throttle_reasons", &Readings::throttle_reasons, 0, INT64_MAX},
       {"ecc_mode", &Readings::ecc_mode, 0, 1},
       {"other_processes", &Readings::other_processes, 0, 1000},
       {"reserved_bytes", &Readings::reserved_bytes, 0, std::int64_t{1} << 40},
       {"instant_power", &Readings::instant_power, 0, 1}});
}

}  // namespace gpuvet::sim
