#include "results/verdict/doctor_verdict.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "model/result/hardware.h"
#include "results/health/card_checks.h"
#include "results/verdict/ggml_coverage.h"

namespace gpuvet {
namespace {

bool is_selected_gpu(const ApiDevice& device, const Result& result) {
  return result.settings.device_selector().matches({.index = device.index, .uuid = device.uuid});
}

bool has_diagnostic(const ApiReport& monitor, const char* code) {
  const auto has_code = [code](const std::optional<Diagnostic>& diagnostic) {
    return diagnostic && diagnostic->code == code;
  };
  return has_code(monitor.diagnostic) ||
         std::ranges::any_of(monitor.devices, has_code, &ApiDevice::diagnostic);
}

/// A GPU that the monitor cannot read has no UUID to match, so this looks for a selected GPU that
/// the monitor lacks.
bool lacks_selected_gpu(const ApiReport& monitor, const Result& result) {
  const ApiReport* const driver = driver_of(monitor, result);
  return driver != nullptr && std::ranges::any_of(driver->devices, [&](const ApiDevice& device) {
           const auto is_same = [&](const ApiDevice& gpu) {
             return std::ranges::count(gpu.driver_indices, device.index) > 0;
           };
           return is_selected_gpu(device, result) && std::ranges::none_of(monitor.devices, is_same);
         });
}

std::string describe_doctor_coverage(const Result& result,
                                     const std::vector<MonitoredCard>& cards) {
  std::set<std::string> targets;
  for (const Run& run : result.runs) {
    targets.insert(to_string(run.target));
  }
  const std::size_t gpus = count_gpus(result.runs);
  const std::string text =
      fmt::format("{}, {}{}", gpus == 0 ? "CPU only" : count_of(gpus, "GPU"),
                  count_of(targets.size(), "usable target"),
                  describe_unusable_backends(result) + describe_warnings(result));
  if (gpus == 0) {
    return text + "; `gpuvet run` checks their answers";
  }
  const auto is_clean = [](const MonitoredCard& card) {
    return card.selected && count(card.checks, Outcome::passed) == card.checks.size();
  };
  const auto clean = static_cast<std::size_t>(std::ranges::count_if(cards, is_clean));
  return fmt::format("{}{}; `gpuvet health` tests the cards under load", text,
                     clean > 0 ? "; no fault on record for " + count_of(clean, "card") : "");
}

}  // namespace

std::string MonitoredCard::label() const {
  return in_driver != nullptr ? fmt::format("device {}", in_driver->index)
                              : fmt::format("{}'s GPU {}", monitor->api, gpu->index);
}

std::string MonitoredCard::identity() const {
  const std::string& address = in_driver != nullptr ? in_driver->pci_address : gpu->pci_address;
  // AMD SMI's UUID is not the one that --device takes.
  const bool is_whole =
      in_driver != nullptr && !in_driver->uuid.empty() && in_driver->parent_uuid.empty();
  return comma_list({is_whole ? in_driver->uuid : gpu->uuid, full_pci_address(address),
                     gpu->card.serial.empty() ? "" : "serial " + gpu->card.serial});
}

std::string full_pci_address(const std::string& address) {
  return address.empty() || address.find('.') != std::string::npos ? address : address + ".0";
}

const ApiReport* driver_of(const ApiReport& monitor, const Result& result) {
  const std::string driver = monitor.api == "nvml" ? "cuda" : monitor.api == "amdsmi" ? "hip" : "";
  const ApiReport* latest = nullptr;
  for (const ApiReport& api : result.apis) {
    if (&api == &monitor) {
      break;
    }
    latest = api.api == driver ? &api : latest;
  }
  return latest;
}

std::vector<MonitoredCard> monitored_cards(const Result& result) {
  std::vector<MonitoredCard> cards;
  for (const ApiReport& monitor : result.apis) {
    const ApiReport* const driver = driver_of(monitor, result);
    if (driver == nullptr) {
      continue;
    }
    for (const ApiDevice& gpu : monitor.devices) {
      MonitoredCard& card = cards.emplace_back(MonitoredCard{&monitor, &gpu});
      card.checks = {health_checks::ecc(gpu.card), health_checks::row_remap(gpu.card)};
      if (monitor.api == "nvml") {  // Only NVIDIA's driver logs Xid events.
        card.checks.push_back(health_checks::xid(gpu.card));
      }
      for (const ApiDevice& device : driver->devices) {
        if (std::ranges::count(gpu.driver_indices, device.index) > 0) {
          card.in_driver = card.in_driver == nullptr ? &device : card.in_driver;
          card.selected = card.selected || is_selected_gpu(device, result);
        }
      }
    }
  }
  return cards;
}

Verdict doctor_verdict(const Result& result) {
  std::vector<Issue> issues = find_issues(result);
  // Doctor runs no test, so none is missing.
  std::erase_if(issues, [](const Issue& issue) { return issue.cause == Cause::unsupported; });
  for (const ApiReport& api : result.apis) {
    if (api.required && api.diagnostic) {
      issues.push_back(
          {Cause::unusable, fmt::format("the pinned {} library is unusable", api.api)});
    }
    for (const auto& [code, text] :
         {std::pair{diagnostic_code::gpu_lost, "a GPU has fallen off the bus"},
          {diagnostic_code::gpu_fault, "NVML reports a GPU as faulty"},
          {diagnostic_code::crashed, "the GPUs' monitoring library crashed"},
          {diagnostic_code::timed_out, "the GPUs' monitoring library hung"}}) {
      if (has_diagnostic(api, code) && lacks_selected_gpu(api, result)) {
        issues.push_back({Cause::failure, text});
      }
    }
  }
  const std::vector<MonitoredCard> cards = monitored_cards(result);
  for (const MonitoredCard& card : cards) {
    for (const CaseResult& check : card.checks) {
      if (card.selected && check.outcome == Outcome::failed) {
        issues.push_back({Cause::failure, fmt::format("{} has {}", card.label(), check.cause)});
      }
    }
  }
  return decide(std::move(issues), describe_doctor_coverage(result, cards));
}

}  // namespace gpuvet
