#pragma once

#include <functional>
#include <memory>

namespace gpuvet {

/// A vendor's handle, with the call that releases it.
using Resource = std::unique_ptr<void, std::function<void(void*)>>;

}  // namespace gpuvet
