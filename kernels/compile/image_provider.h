#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "kernels/catalog.h"
#include "kernels/compile/image_file.h"
#include "kernels/compile/toolchain.h"

namespace gpuvet::kernels {

struct ImageSettings {
  fs::path cache;  // Empty if there is no cache folder.
  fs::path prebuilt;
  std::optional<Compiling> compiling;
};

/// A simulated machine has a cache of its own, which no real run reads.
ImageSettings image_settings(const LoadContext& context);

struct ProvidedImage {
  Image image;
  KernelRecord record;
};

/// Finds or builds kernel images. Any number of threads and processes may share one cache.
class ImageProvider {
 public:
  /// Tries to load an image. Returns the driver's error, or nullopt on success.
  using TryLoad = std::function<std::optional<std::string>(const std::string& image)>;

  ImageProvider(Toolchain toolchain, ImageSettings settings);

  /// Tries a cache entry, a prebuilt image, and then each compiler's output, until the device
  /// accepts one. Throws LoadError.
  ProvidedImage provide(const KernelSpec& spec, const std::string& architecture,
                        const TryLoad& try_load);

 private:
  std::mutex mutex_;
  Toolchain toolchain_;
  ImageSettings settings_;
  std::map<std::string, ProvidedImage> accepted_;
};

}  // namespace gpuvet::kernels
