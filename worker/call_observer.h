#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "core/os/descriptor.h"
#include "core/os/host.h"
#include "loaders/common/call_watch.h"

namespace gpuvet {

/// Announces and logs this process's vendor calls. It costs nothing while neither is switched on.
class CallObserver final : public CallWatcher {
 public:
  /// Called before each vendor call, with text such as "cuInit in /usr/lib/libcuda.so.580.95.05".
  using Announce = std::function<void(const std::string& call)>;

  ~CallObserver() override;

  /// Pass null to stop announcing.
  void announce_to(Announce announce);

  /// Writes a line for each call to a new file whose name starts with `name`, and at the end each
  /// function's number of calls and time. Throws UsageError.
  void log_to(const fs::path& folder, const std::string& name);

  void before(const char* function, const void* address) noexcept override;
  void after(const char* function, std::span<const CallValue> arguments,
             CallValue result) noexcept override;

 private:
  struct History {
    std::int64_t calls = 0;
    Seconds time{};
    std::set<std::int64_t> results;
  };

  void watch_if_needed();
  void log(const std::string& line) noexcept;

  std::mutex mutex_;
  Announce announce_;
  Descriptor log_;
  std::map<std::string_view, History> histories_;
};

}  // namespace gpuvet
