#if __has_include(<amd_smi/amdsmi.h>)

#include <amd_smi/amdsmi.h>

#include "loaders/rocm/api/smi_api.h"
#include "tests/abi/same_abi.h"

using namespace gpuvet::rocm;

GPUVET_SMI_FUNCTIONS(GPUVET_CHECK_FUNCTION)
GPUVET_SMI_CONSTANTS(GPUVET_CHECK_CONSTANT)
GPUVET_CHECK_FIELD(SmiClock, mhz, amdsmi_clk_info_t, clk)
GPUVET_CHECK_FIELD(SmiClock, highest_mhz, amdsmi_clk_info_t, max_clk)
GPUVET_CHECK_FIELD(SmiPowerCap, limit, amdsmi_power_cap_info_t, power_cap)
static_assert(offsetof(amdsmi_asic_info_t, market_name) == 0 &&
              sizeof(amdsmi_asic_info_t::market_name) >= sizeof(SmiAsic::name) &&
              sizeof(amdsmi_asic_info_t) <= sizeof(SmiAsic));

// Up to ROCm 6.3 the soname is the year.
#ifdef AMDSMI_LIB_VERSION_YEAR
constexpr std::size_t power_offset = 4 * current_power_index(AMDSMI_LIB_VERSION_YEAR);
#else
constexpr std::size_t power_offset = 4 * current_power_index(AMDSMI_LIB_VERSION_MAJOR);
#endif
static_assert(offsetof(amdsmi_power_info_t, current_socket_power) == power_offset &&
              offsetof(amdsmi_power_info_t, average_socket_power) == power_offset + 4 &&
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
