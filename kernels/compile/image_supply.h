#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "kernels/catalog.h"
#include "kernels/compile/image_file.h"
#include "kernels/compile/toolchain.h"

namespace gpuvet::kernels {

struct SupplySettings {
  fs::path cache;  // Empty if the user has no folder for one.
  fs::path prebuilt;
  std::optional<Compiling> compiling;
};

/// A simulated machine has a cache of its own, which no real run reads.
SupplySettings supply_settings(const LoadContext& context);

struct Supplied {
  Image image;
  KernelRecord record;
};

/// Finds or builds our kernels' images. Any number of threads and processes may use one cache.
class ImageSupply {
 public:
  /// Tries an image on the device. Gives the driver's reason if it refuses; else nothing.
  using Taker = std::function<std::optional<std::string>(const std::string& image)>;

  ImageSupply(Toolchain toolchain, SupplySettings settings);

  /// Offers a cache entry, a prebuilt object, and then what each compiler builds, until one is
  /// taken. Throws LoadError.
  Supplied supply(const KernelSpec& spec, const std::string& architecture, const Taker& take);

 private:
  std::mutex mutex_;
  Toolchain toolchain_;
  SupplySettings settings_;
  std::map<std::string, Supplied> taken_;
};

}  // namespace gpuvet::kernels
