#include <cstdio>
#include <mutex>

#include "core/os/shared_library.h"
#include "sim/engine/api.h"
#include "sim/engine/dispatch.h"
#include "sim/engine/process.h"
#include "sim/scenario/driver_release.h"

namespace gpuvet::sim::engine {
namespace {

/// Apart from Process, because opening a library is not yet using it: the program may still fork.
Strikes advance_load_script(const std::string& call) {
  static std::mutex mutex;
  static auto* const script = new FaultScript(read_staged_scenario().value_or(Scenario{}).faults);
  const std::lock_guard lock(mutex);
  return script->advance(call, 0);
}

void read_release(const std::string& stem, DriverCopy& copy) {
  const std::string file = mapped_file_of(&copy).filename();
  const std::string prefix = stem + ".so.";
  if (file.starts_with(prefix) && is_driver_release(file.substr(prefix.size()))) {
    file.copy(copy.release.data(), copy.release.size() - 1, prefix.size());
  }
}

}  // namespace

void open_library(const char* stem, DriverCopy& copy) noexcept {
  try {
    read_release(stem, copy);
    const std::string call = std::string(load_prefix) + stem;
    disturb_process(call.c_str(), advance_load_script(call));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sim: %s: %s\n", stem, error.what());
  }
}

}  // namespace gpuvet::sim::engine
