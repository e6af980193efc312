#pragma once

#include <memory>

#include "loaders/api/backend.h"

namespace gpuvet::ggml {

/// Backend::create_layer() for a device that open_device() returned.
std::unique_ptr<Layer> create_layer(const DeviceSite& site, const GemmProblem& problem,
                                    const LayerCopies& copies);

}  // namespace gpuvet::ggml
