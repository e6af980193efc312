#if __has_include(<amd_smi/amdsmi.h>)

#include <amd_smi/amdsmi.h>

#include "loaders/rocm/smi_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet::rocm;

GPUVET_SMI_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_SMI_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(SmiClock, mhz, amdsmi_clk_info_t, clk)
GPUVET_CHECK_FIELD(SmiClock, highest_mhz, amdsmi_clk_info_t, max_clk)
GPUVET_CHECK_FIELD(SmiPowerCap, microwatts, amdsmi_power_cap_info_t, power_cap)
static_assert(offsetof(amdsmi_asic_info_t, market_name) == 0 &&
              sizeof(amdsmi_asic_info_t::market_name) >= sizeof(SmiAsic::name) &&
              sizeof(amdsmi_asic_info_t) <= sizeof(SmiAsic));

template <class Power>
constexpr bool starts_with_the_power() {
  if constexpr (requires { &Power::socket_power; }) {
    return offsetof(Power, socket_power) == 0 && sizeof(Power::socket_power) == 8;
  } else {
    return offsetof(Power, current_socket_power) == 0 && offsetof(Power, average_socket_power) == 4;
  }
}
static_assert(starts_with_the_power<amdsmi_power_info_t>() &&
              sizeof(amdsmi_power_info_t) <= sizeof(SmiPower));

template <class Metrics>
constexpr bool tells_of_throttling_at(SmiMetricsLayout layout) {
  if constexpr (requires { &Metrics::prochot_residency_acc; }) {
    if (offsetof(Metrics, prochot_residency_acc) != layout.residencies ||
        offsetof(Metrics, ppt_residency_acc) != layout.residencies + 8 ||
        offsetof(Metrics, hbm_thm_residency_acc) != layout.residencies + 32) {
      return false;
    }
  } else if (sizeof(Metrics) > layout.residencies) {
    return false;
  }
  return offsetof(Metrics, indep_throttle_status) == layout.throttle_bits;
}
#if AMDSMI_LIB_VERSION_MAJOR > 26
static_assert(AMDSMI_LIB_VERSION_MAJOR > last_soname_of_old_metrics &&
              tells_of_throttling_at<amdsmi_gpu_metrics_t>(new_metrics));
#else
static_assert(tells_of_throttling_at<amdsmi_gpu_metrics_t>(old_metrics));
#endif
static_assert(sizeof(amdsmi_gpu_metrics_t) <= sizeof(SmiMetrics));

#endif
