#pragma once

#include <functional>
#include <string>

#include "core/os/environment.h"
#include "core/os/files.h"
#include "model/config/driver_settings.h"
#include "model/result/kernel_record.h"

namespace gpuvet {

/// The kinds of step that may crash or hang, each with a deadline of its own.
enum class LoadStep { open_library, initialise };

/// Everything outside a loader that decides what it loads.
struct LoadContext {
  Environment environment;
  /// Where the target's own library must come from: a file or a folder. Empty to search.
  fs::path pin;
  DriverSettings drivers;
  /// Hears of each step before it starts, so that a supervisor can name the one that never ended.
  std::function<void(LoadStep, const std::string& what)> announce = [](LoadStep,
                                                                       const std::string&) {};
  /// Hears a diagnosis that stands even if the process dies while adding to it.
  std::function<void(const Diagnostic&)> set_crash_hint = [](const Diagnostic&) {};
  /// Hears of each of our own kernels that a device takes, on whichever thread loads it.
  std::function<void(const KernelRecord&)> report_kernel = [](const KernelRecord&) {};
  /// Whether the pin is of the vendor's Lt library, and not of its BLAS.
  bool pins_lt = false;

  /// For loading a library that the pin is not of.
  LoadContext without_pin() const {
    LoadContext context = *this;
    context.pin.clear();
    return context;
  }

  bool simulated() const { return !value_of(environment, sim_root_variable).empty(); }

  /// A path on the machine as discovery sees it: under `gpuvet sim`, the scenario's and no other.
  fs::path on_machine(const fs::path& absolute) const {
    return simulated() ? value_of(environment, sim_root_variable) / absolute.relative_path()
                       : absolute;
  }

  /// Whether a path that a variable names is on that machine.
  bool can_see(const fs::path& path) const {
    return resolved(path).string().starts_with((resolved(on_machine("/")) / "").string());
  }
};

}  // namespace gpuvet
