#pragma once

#include "core/os/descriptor.h"
#include "core/os/host.h"

namespace gpuvet {

/// Lets processes take turns in a folder. It only saves them doing work twice, so it goes on
/// without the lock where the file system has none, or once `patience` has run out.
class FolderLock {
 public:
  FolderLock(const fs::path& folder, Seconds timeout);

 private:
  Descriptor folder_;
};

}  // namespace gpuvet
