#include "results/terminal/doctor_text.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "core/text/text.h"
#include "results/sequences.h"
#include "results/terminal/summary.h"

namespace gpuvet {
namespace {

std::string row(std::string_view label, const std::string& text) {
  return text.empty() ? "" : fmt::format("  {:8}{}\n", label, text);
}

std::string or_unknown(const std::optional<std::int64_t>& value, double scale = 1) {
  return value ? fmt::format("{:.0f}", static_cast<double>(*value) / scale) : "unknown";
}

std::string bytes_or_unknown(const std::optional<std::int64_t>& value) {
  return value ? format_bytes(static_cast<double>(*value)) : "unknown";
}

std::string name_and_version(const LibraryInfo& library) {
  return library.name + (library.version.empty() ? "" : ' ' + library.version) +
         (library.build.empty() ? "" : " (" + library.build + ')');
}

std::string limits_text(const DeviceLimits& limits) {
  const auto fact = [](const std::optional<std::int64_t>& value, const std::string& text) {
    return value ? text : "";
  };
  const std::optional<std::int64_t> shared =
      std::max(limits.shared_bytes_per_block, limits.shared_bytes_per_block_opt_in);
  return comma_list(
      {fact(limits.multiprocessors, or_unknown(limits.multiprocessors) + " multiprocessors"),
       fact(limits.clock_khz, or_unknown(limits.clock_khz, 1000) + " MHz"),
       fact(limits.warp_size, "warps of " + or_unknown(limits.warp_size)),
       fact(shared, bytes_or_unknown(shared) + " shared for a block"),
       fact(limits.l2_bytes, bytes_or_unknown(limits.l2_bytes) + " L2")});
}

std::string readings_text(const DeviceReadings& readings) {
  const auto amount = [](const std::optional<std::int64_t>& value, const char* unit,
                         double scale = 1) {
    return or_unknown(value, scale) + (value ? unit : "");
  };
  const auto& reasons = readings.throttle_reasons;
  return row("", !readings.memory_total_bytes
                     ? "memory unknown"
                     : fmt::format("memory {}: {} used, {} free",
                                   bytes_or_unknown(readings.memory_total_bytes),
                                   bytes_or_unknown(readings.memory_used_bytes),
                                   bytes_or_unknown(readings.memory_free_bytes))) +
         row("",
             fmt::format("clock {} (top {}), temperature {}, power {} (limit {}), throttling {}",
                         amount(readings.clock_mhz, " MHz"), amount(readings.max_clock_mhz, " MHz"),
                         amount(readings.temperature_celsius, " C"),
                         amount(readings.power_milliwatts, " W", 1000),
                         amount(readings.power_limit_milliwatts, " W", 1000),
                         !reasons           ? "unknown"
                         : reasons->empty() ? "none"
                                            : join(*reasons, " and ")));
}

std::string device_text(const ApiDevice& device, bool simulated) {
  if (!device.error.empty()) {
    return row("device", fmt::format("{}: {}", device.index, device.error));
  }
  std::vector<std::string> facts{device.name + (simulated ? " (simulated)" : ""),
                                 device.architecture,
                                 device.memory_bytes ? bytes_or_unknown(device.memory_bytes) : "",
                                 device.uuid, device.pci_address};
  for (const int index : device.driver_indices) {
    facts.push_back(fmt::format("--device {}", index));
  }
  return row("device", fmt::format("{}: {}", device.index, comma_list(facts))) +
         row("", limits_text(device.limits)) +
         (device.readings ? readings_text(*device.readings) : "");
}

std::string attempts_text(std::span<const Attempt> attempts) {
  return format_each("  {}\n", transformed(attempts, [](auto& one) { return describe(one); }));
}

/// True if this is an optional library that was not found, and there is a GPU or a real fault to
/// report. Its list of searched folders would then bury what matters.
bool is_irrelevant_search(const Diagnostic& diagnostic, const Result& result) {
  const auto is_gpu = [](const Run& run) { return run.device().kind == DeviceKind::gpu; };
  const auto is_this = [&](const UnusableTarget& unusable) {
    return unusable.required && unusable.diagnostic.cause == diagnostic.cause;
  };
  return diagnostic.code == diagnostic_code::not_found &&
         std::ranges::none_of(result.unusable, is_this) &&
         (std::ranges::any_of(result.runs, is_gpu) ||
          std::ranges::any_of(result.unusable, &UnusableTarget::required) ||
          std::ranges::any_of(result.unusable, &UnusableTarget::failed));
}

/// Prints each library and fault only once, since a fault shows in everything that depends on it.
class DoctorText {
 public:
  explicit DoctorText(const Result& result) : result_(result) {}

  std::string api_block(const ApiReport& api) {
    const LibraryInfo& library = api.library;
    std::string text = api.diagnostic ? summarise(api.api, *api.diagnostic) + '\n'
                                      : fmt::format("{}: {}\n", api.api, name_and_version(library));
    if (!library.path.empty()) {
      text += api.diagnostic ? row("version", name_and_version(library)) : "";
      text += attempts_text(library.attempts);
      shown_libraries_.push_back(library.path);
    }
    text += row("kernel", api.kernel_driver.empty() ? "" : "driver " + api.kernel_driver);
    text += row("without", join(api.absent_functions, ", "));
    for (const ApiDevice& device : api.devices) {
      text += device_text(device, api.simulated);
    }
    return api.diagnostic ? text + diagnostic_text(api.api, *api.diagnostic, library.attempts)
                          : text;
  }

  std::string run_block(const Run& run) {
    const auto& [device, stack] = run.device_stack;
    std::string text = fmt::format("{}: usable\n", run.label);
    text += row(
        "device",
        fmt::format("{}: {}", device.index,
                    comma_list({describe_device(run.device_stack), device.architecture, device.uuid,
                                device.pci_address, device.integrated ? "integrated" : ""})));
    std::vector<LibraryInfo> known;
    for (const LibraryInfo& library : stack.libraries) {
      if (std::ranges::count(shown_libraries_, library.path) > 0) {
        known.push_back(library);
      } else {
        text += library_text(library);
      }
    }
    text += row("uses", describe_versions({.libraries = known}));
    text += row("kernels", summarise_kernels(run));
    for (const auto& [name, value] : stack.variables) {
      text += row("set", fmt::format("{}={}", name, value));
    }
    return text;
  }

  std::string unusable_block(const UnusableTarget& unusable) {
    const std::string name = to_string(unusable.target);
    return summarise(name, unusable.diagnostic) + '\n' +
           diagnostic_text(name, unusable.diagnostic, {});
  }

 private:
  std::string library_text(const LibraryInfo& library) {
    std::string text = row("loaded", name_and_version(library));
    if (!library.path.empty()) {
      text += row("", fmt::format("{}   from {}", library.path, library.origin));
      shown_libraries_.push_back(library.path);
    }
    return library.attempts.empty() ? text
                                    : text + attempts_text(std::span(library.attempts).subspan(1));
  }

  std::string diagnostic_text(const std::string& name, const Diagnostic& diagnostic,
                              const std::vector<Attempt>& attempts_shown) {
    if (is_irrelevant_search(diagnostic, result_)) {
      return row("fix", diagnostic.fix);
    }
    std::string details = format_each("  {}\n", diagnostic.details);
    for (const auto& [earlier_name, earlier] : shown_diagnostics_) {
      if (earlier.cause == diagnostic.cause) {
        return row("see", earlier_name + ", above");
      }
    }
    const auto same_search = std::ranges::find_if(shown_diagnostics_, [&](const auto& shown) {
      return diagnostic.code == diagnostic_code::not_found &&
             shown.second.details == diagnostic.details;
    });
    if (same_search != shown_diagnostics_.end()) {
      details = row("looked", "in the same folders as for " + same_search->first);
    }
    shown_diagnostics_.emplace_back(name, diagnostic);
    return (diagnostic.attempts == attempts_shown ? "" : attempts_text(diagnostic.attempts)) +
           details + row("fix", diagnostic.fix);
  }

  const Result& result_;
  std::vector<std::string> shown_libraries_;
  std::vector<std::pair<std::string, Diagnostic>> shown_diagnostics_;
};

}  // namespace

std::string describe_stacks(const Result& result) {
  DoctorText text(result);
  auto blocks = transformed(result.apis, [&](const ApiReport& api) { return text.api_block(api); });
  if (!blocks.empty()) {
    blocks.insert(blocks.begin(), "Libraries\n=========\n");
    blocks.emplace_back("Targets\n=======\n");
  }
  for (const UnusableTarget& unusable : result.unusable) {
    blocks.push_back(text.unusable_block(unusable));
  }
  for (const Run& run : result.runs) {
    blocks.push_back(text.run_block(run));
  }
  for (const std::string& warning : kernel_warnings(result)) {
    blocks.push_back(fmt::format("warning: {}\n", warning));
  }
  return join(blocks, "\n");
}

}  // namespace gpuvet
