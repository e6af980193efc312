#pragma once

// Implements `--PLATFORM-lib`. The linker reads LD_LIBRARY_PATH only at process start, and a driver
// opens its helpers by name, so a pin needs a restart. Every failure here is `pin-failed`.

#include <string>
#include <vector>

#include "core/os/process_maps.h"
#include "loaders/discovery/library.h"

namespace gpuvet {

/// Returns if the pinned drivers' folders are first on LD_LIBRARY_PATH. Otherwise restarts the
/// program with `arguments`, at most once. Throws LoadError. Precondition: there is no other thread
/// yet.
void restart_for_pins(const std::vector<LibrarySpec>& drivers, const LoadContext& context,
                      const std::vector<std::string>& arguments);

/// Throws LoadError if `pin` names a file and the loaded driver is a different one.
void check_pinned_file(const fs::path& pin, const Library& driver);

class PinnedDriver {
 public:
  /// Loads the driver and calls prove(). Precondition: the context pins it. Throws LoadError.
  PinnedDriver(const LibrarySpec& spec, const LoadContext& context);

  /// Throws LoadError unless the pinned file is mapped, and no other copy of the driver is.
  void prove() const;

  const LibraryInfo& info() const { return library_.info; }

 private:
  LibrarySpec spec_;
  Library library_;
};

}  // namespace gpuvet
