#pragma once

// The commands and worker programs that take flags, as bits, so that a flag can name a set of them.

#include <cstdint>

namespace gpuvet {

enum class Cmd : std::uint32_t {
  none = 0,
  run = 1 << 0,
  doctor = 1 << 1,
  conform = 1 << 2,
  bench = 1 << 3,
  ab = 1 << 4,
  bisect = 1 << 5,
  baseline_save = 1 << 6,
  baseline_list = 1 << 7,
  compare = 1 << 8,
  history = 1 << 9,
  fleet = 1 << 10,
  report = 1 << 11,
  occupancy = 1 << 12,
  probe_worker = 1 << 13,
  conformance_worker = 1 << 14,
  bench_worker = 1 << 15,
  health = 1 << 16,
  burn = 1 << 17,
  shapes = 1 << 18,
  capture = 1 << 19,
};

constexpr Cmd operator|(Cmd first, Cmd second) {
  return static_cast<Cmd>(static_cast<std::uint32_t>(first) | static_cast<std::uint32_t>(second));
}

constexpr bool is_in(Cmd command, Cmd set) {
  return (static_cast<std::uint32_t>(command) & static_cast<std::uint32_t>(set)) != 0;
}

namespace command_sets {

inline constexpr Cmd workers = Cmd::probe_worker | Cmd::conformance_worker | Cmd::bench_worker;
inline constexpr Cmd records_stages =
    Cmd::run | Cmd::conform | Cmd::bench | Cmd::health | Cmd::burn;
inline constexpr Cmd surveys = records_stages | Cmd::doctor;
inline constexpr Cmd live_comparisons = Cmd::ab | Cmd::bisect;
inline constexpr Cmd loads_targets = surveys | live_comparisons | workers;
inline constexpr Cmd loads_kernels = loads_targets | Cmd::occupancy;
inline constexpr Cmd filters_cases = Cmd::run | Cmd::conform | Cmd::bisect;
inline constexpr Cmd checks = filters_cases | Cmd::conformance_worker;
inline constexpr Cmd times = Cmd::run | Cmd::bench | live_comparisons | Cmd::bench_worker;
inline constexpr Cmd takes_shapes = times | Cmd::burn;
inline constexpr Cmd compares = live_comparisons | Cmd::compare | Cmd::history;
inline constexpr Cmd user_commands = surveys | compares | Cmd::baseline_save | Cmd::baseline_list |
                                     Cmd::fleet | Cmd::report | Cmd::shapes | Cmd::capture;
inline constexpr Cmd reads_workloads = checks | takes_shapes | Cmd::shapes;

}  // namespace command_sets

}  // namespace gpuvet
