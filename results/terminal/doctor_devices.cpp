#include "results/terminal/doctor_devices.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "results/sequences.h"
#include "results/terminal/health_text.h"

namespace gpuvet {
namespace {

std::string or_unknown(const std::optional<std::int64_t>& value, double scale = 1) {
  return value ? fmt::format("{:.0f}", static_cast<double>(*value) / scale) : "unknown";
}

std::string bytes_or_unknown(const std::optional<std::int64_t>& value) {
  return value ? format_bytes(static_cast<double>(*value)) : "unknown";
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

std::string with_unit(const std::optional<std::int64_t>& value, const char* unit,
                      double scale = 1) {
  return or_unknown(value, scale) + (value ? unit : "");
}

/// Devices of one API that are equal in all but their identity and their present state.
struct DeviceGroup {
  std::string model;
  std::string traits;
  std::vector<const ApiDevice*> devices;
};

std::vector<DeviceGroup> group_devices(const ApiReport& api) {
  std::vector<DeviceGroup> groups;
  for (const ApiDevice& device : api.devices) {
    if (!device.error.empty()) {
      continue;
    }
    const std::string model =
        comma_list({device.name + (api.simulated ? " (simulated)" : ""),
                    device.kind == DeviceKind::cpu ? "a CPU" : "", device.architecture,
                    device.memory_bytes ? bytes_or_unknown(device.memory_bytes) : ""});
    const std::string traits =
        !device.readings
            ? comma_list({device.driver, limits_text(device.limits)})
            : fmt::format("memory {}, top clock {}, power limit {}",
                          bytes_or_unknown(device.readings->memory_total_bytes),
                          with_unit(device.readings->max_clock_mhz, " MHz"),
                          with_unit(device.readings->power_limit_milliwatts, " W", 1000));
    DeviceGroup& group = find_or_add(
        groups, [&](const DeviceGroup& one) { return one.model == model && one.traits == traits; });
    group.model = model;
    group.traits = traits;
    group.devices.push_back(&device);
  }
  return groups;
}

/// One reading of a group: a value such as "35 C", or a range such as "35 C to 41 C".
std::string reading_range(const DeviceGroup& group,
                          std::optional<std::int64_t> DeviceReadings::* reading,
                          const auto& format) {
  const auto values = transformed(group.devices, [&](const ApiDevice* device) {
    return device->readings.value_or(DeviceReadings{}).*reading;
  });
  const auto [lowest, highest] = std::ranges::minmax(values);
  return format(lowest) == format(highest) ? format(lowest)
                                           : format(lowest) + " to " + format(highest);
}

std::string present_state(const DeviceGroup& group) {
  const auto unit = [](const char* name, double scale) {
    return [=](const std::optional<std::int64_t>& value) { return with_unit(value, name, scale); };
  };
  return fmt::format("clock {}, temperature {}, power {}, memory used {}",
                     reading_range(group, &DeviceReadings::clock_mhz, unit(" MHz", 1)),
                     reading_range(group, &DeviceReadings::temperature_celsius, unit(" C", 1)),
                     reading_range(group, &DeviceReadings::power_milliwatts, unit(" W", 1000)),
                     reading_range(group, &DeviceReadings::memory_used_bytes, bytes_or_unknown));
}

/// Names the records that some card of the group does not give.
std::string unread_records(const DeviceGroup& group, bool has_xids) {
  const auto unless_read = [&](const char* name, const auto& is_read) {
    return std::ranges::all_of(group.devices, is_read) ? "" : name;
  };
  const std::string names = comma_list(
      {unless_read(
           "throttling",
           [](const ApiDevice* gpu) { return gpu->readings && gpu->readings->throttle_reasons; }),
       unless_read(
           "ECC errors",
           [](const ApiDevice* gpu) { return gpu->card.uncorrectable_ecc_errors.has_value(); }),
       unless_read("row remaps",
                   [](const ApiDevice* gpu) { return gpu->card.remap_pending.has_value(); }),
       unless_read("Xid events",
                   [&](const ApiDevice* gpu) { return gpu->card.xids || !has_xids; })});
  return names.empty() ? "" : "unknown: " + names;
}

/// A card's identity, followed by whatever is notable about it.
std::string card_line(const MonitoredCard& card, bool driver_has_gpus) {
  const ApiDevice& gpu = *card.gpu;
  std::vector<std::string> facts{card.identity()};
  if (gpu.driver_indices.empty() && driver_has_gpus) {
    facts.emplace_back("hidden from the driver");
  } else if (gpu.driver_indices != std::vector{gpu.index}) {
    append_all(facts, transformed(gpu.driver_indices,
                                  [](int index) { return fmt::format("--device {}", index); }));
  }
  const auto reasons = gpu.readings.value_or(DeviceReadings{}).throttle_reasons;
  if (reasons && !reasons->empty()) {
    facts.push_back("throttled by " + join(*reasons, " and "));
  }
  for (const CaseResult& check : card.checks) {
    facts.push_back(check.outcome == Outcome::failed ? "FAULT: " + check.cause : "");
  }
  return comma_list(facts);
}

/// The line that tells a device from its equals. Empty if the monitor's rows have that line.
std::string device_line(const ApiDevice& device, bool is_alone, const Result& result,
                        const std::vector<MonitoredCard>& cards) {
  for (const MonitoredCard& card : cards) {
    if (card.gpu == &device) {
      return card_line(card, !driver_of(*card.monitor, result)->devices.empty());
    }
    if (card.in_driver == &device && !is_alone && card.gpu->driver_indices.size() == 1 &&
        device.parent_uuid.empty()) {
      return "";
    }
  }
  return comma_list({device.uuid, full_pci_address(device.pci_address)});
}

std::string group_text(const DeviceGroup& group, const ApiReport& api, const Result& result,
                       const std::vector<MonitoredCard>& cards) {
  const bool is_alone = group.devices.size() == 1;
  const std::vector<int> numbers = transformed(group.devices, &ApiDevice::index);
  const std::string indices = format_index_ranges({numbers.begin(), numbers.end()});
  std::string text =
      is_alone ? doctor_row("device", fmt::format("{}: {}", indices, group.model))
               : doctor_row("devices",
                            fmt::format("{}: {} x {}", indices, group.devices.size(), group.model));
  text += doctor_row("", group.traits);
  if (group.devices.front()->readings) {
    text += doctor_row("", present_state(group)) +
            doctor_row("", unread_records(group, api.api == "nvml"));
  }
  for (const ApiDevice* device : group.devices) {
    const std::string line = device_line(*device, is_alone, result, cards);
    text += doctor_row(
        "", is_alone || line.empty() ? line : fmt::format("{}: {}", device->index, line));
  }
  return text;
}

}  // namespace

std::string doctor_row(std::string_view label, const std::string& text) {
  return text.empty() ? "" : fmt::format("  {:8}{}\n", label, text);
}

std::string describe_api_devices(const ApiReport& api, const Result& result) {
  const std::vector<MonitoredCard> cards = monitored_cards(result);
  const std::vector<DeviceGroup> groups = group_devices(api);
  std::string text;
  for (const DeviceGroup& group : groups) {
    text += group_text(group, api, result, cards);
    const auto larger = std::ranges::find_if(groups, [&](const DeviceGroup& other) {
      return other.devices.front()->name == group.devices.front()->name &&
             other.devices.size() > group.devices.size();
    });
    if (larger != groups.end()) {
      text += doctor_row("note", fmt::format("this differs from the {} other cards of its model",
                                             larger->devices.size()));
    }
  }
  for (const ApiDevice& device : api.devices) {
    const Diagnostic diagnostic = device.diagnostic.value_or(Diagnostic{});
    if (!device.error.empty()) {
      text += doctor_row("device", fmt::format("{}: {}", device.index, device.error)) +
              doctor_row("", diagnostic.cause) + doctor_row("fix", diagnostic.fix);
    }
  }
  return text;
}

std::vector<std::string> describe_card_faults(const Result& result) {
  std::vector<std::string> blocks;
  for (const MonitoredCard& card : monitored_cards(result)) {
    for (const CaseResult& check : card.checks) {
      const bool is_fault = check.outcome == Outcome::failed;
      if (is_fault || check.outcome == Outcome::advisory) {
        blocks.push_back(fmt::format("{}: {}: {}\n", card.label(),
                                     !is_fault       ? "advisory"
                                     : card.selected ? "FAILED"
                                                     : "faulty, but not in use",
                                     replace_all(check.message, "\nfix: ", "\n  fix     ")) +
                         doctor_row("card", comma_list({card.gpu->name, card.identity()})));
      }
    }
  }
  return blocks;
}

}  // namespace gpuvet
