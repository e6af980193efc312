#pragma once

#include <vector>

#include "loaders/api/vendor_api.h"

namespace gpuvet {

std::vector<VendorApi> rocm_apis();

}  // namespace gpuvet
