#include "core/os/folder_lock.h"

#include <cerrno>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>

namespace gpuvet {

FolderLock::FolderLock(const fs::path& folder, Seconds timeout)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  const Stopwatch watch;
  while (::flock(folder_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         watch.elapsed() < timeout) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace gpuvet
