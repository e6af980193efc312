#include "loaders/api/platform_descriptor.h"

namespace gpuvet::sycl {

// Its only target is ggml's backend, which loaders/ggml describes.
PlatformDescriptor describe_platform() {
  return {};
}

}  // namespace gpuvet::sycl
