#pragma once

#include <memory>

#include "loaders/api/device.h"
#include "loaders/ggml/ggml_api.h"

namespace gpuvet::ggml {

/// Opens a ggml_backend_dev_t. The table must outlive the result.
std::unique_ptr<Device> open_device(const GgmlApi& api, void* ggml_device);

}  // namespace gpuvet::ggml
