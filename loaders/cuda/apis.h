#pragma once

#include <vector>

#include "loaders/api/vendor_api.h"

namespace gpuvet {

std::vector<VendorApi> cuda_apis();

}  // namespace gpuvet
