#pragma once

#include "core/os/descriptor.h"
#include "core/os/host.h"

namespace gpuvet {

/// An advisory lock on a folder, to save processes from duplicating work. It is best effort: the
/// constructor returns without the lock after `timeout`, or if the file system has no locks.
class FolderLock {
 public:
  FolderLock(const fs::path& folder, Seconds timeout);

 private:
  Descriptor folder_;
};

}  // namespace gpuvet
