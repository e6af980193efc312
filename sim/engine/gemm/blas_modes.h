#pragma once

#include "sim/engine/gemm/gemm_plan.h"
#include "sim/engine/state/objects.h"

namespace gpuvet::sim {

/// Stores, ignores or rejects the mode, as the called library would.
void set_mode(const Call& call, const DeviceSpec& device, BlasContext& context, BlasMode mode,
              int value);

Permissions permissions_of(Vendor vendor, const DeviceSpec& device, const BlasContext& context,
                           const GemmCall& call);

}  // namespace gpuvet::sim
