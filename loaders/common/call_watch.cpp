#include "loaders/common/call_watch.h"

#include <mutex>
#include <utility>

#include "core/lists.h"

namespace gpuvet {
namespace {

std::mutex failed_releases_mutex;
std::vector<std::string> failed_releases;

}  // namespace

void note_failed_release(const std::string& message) noexcept {
  const std::lock_guard lock(failed_releases_mutex);
  append_new(failed_releases, message);
}

std::vector<std::string> take_failed_releases() {
  const std::lock_guard lock(failed_releases_mutex);
  return std::exchange(failed_releases, {});
}

}  // namespace gpuvet
