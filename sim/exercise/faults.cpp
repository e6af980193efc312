#include "sim/exercise/faults.h"

#include <fmt/format.h>

#include "core/lists.h"
#include "core/text/text.h"
#include "sim/exercise/vendor_names.h"

namespace gpuvet::sim {
namespace {

/// A generated binding looks up every function that there is, each in the same way.
constexpr std::size_t max_uncalled_symbols = 64;

class Planner {
 public:
  explicit Planner(const Rehearsal& rehearsal)
      : rehearsal_(rehearsal), calls_(rehearsal.seen.calls()) {
    std::erase_if(calls_, [](const auto& call) { return family_of(call.first) == nullptr; });
  }

  FaultPlan plan() && {
    add_machines();
    rehearsal_.scenario.vendor == Vendor::nvidia ? add_nvidia_drivers() : add_older_rocm();
    add_other_toolkits();
    add_bad_files();
    add_missing_symbols();
    add_failing_calls();
    return std::move(plan_);
  }

 private:
  Trial& add(std::string id, std::string situation, const Words& flags) {
    Words words = rehearsal_.trial.sim_words;
    append_all(words, flags);
    plan_.trials.push_back({std::move(id), std::move(situation), words});
    return plan_.trials.back();
  }

  bool uses(const char* library) const {
    return std::ranges::count(rehearsal_.seen.linker.libraries, library) != 0;
  }

  /// The user's own scenario may name its devices elsewhere, so these start from a shipped one.
  void add_other_devices(std::string id, std::string situation, Words words, Words variables = {}) {
    if (rehearsal_.scenario.release != healthy_scenario(rehearsal_.scenario.vendor).release) {
      append_all(words, {"--set", fmt::format("release={}", rehearsal_.scenario.release)});
    }
    plan_.trials.push_back({std::move(id), std::move(situation), words, std::move(variables)});
  }

  void add_machines() {
    const std::string healthy = healthy_scenarios(rehearsal_.scenario.vendor).front();
    add("machine.no-gpu", "with no GPU", {"--set", "gpu_present=false"});
    add_other_devices("machine.no-device", "when the driver finds no device",
                      {healthy, "--set", "devices=[]"});
    add_other_devices("machine.many-devices", "with 17 devices",
                      {healthy, "--set", fmt::format("devices=[{}]", join(Words(17, "{}"), ","))});
    if (uses("libnvidia-ml")) {
      add_other_devices("machine.mig", "on a MIG instance",
                        {healthy, "--set",
                         R"(devices=[{"mig_uuid":"MIG-00000000-0000-0000-0000-000000000001"}])"});
    }
    if (uses("libnvidia-ml") && (uses("libcuda") || uses("libcudart"))) {
      // With both in sight, a program that mixes them up would still ask NVML about each.
      add_other_devices("machine.reordered", "when NVML and CUDA number the GPUs differently",
                        {"reordered-nvml"}, {"CUDA_VISIBLE_DEVICES=0"});
    }
  }

  void add_nvidia_drivers() {
    add("driver.none", "with no driver", {"--set", "cuda_driver_version=0"});
    add("driver.stub", "with the toolkit's stub for a driver", {"--set", "stub_driver=true"});
    add("driver.mismatch", "when the driver and the kernel module differ",
        {"--set", "user_driver=440.33.01"});
    for (int major = rehearsal_.scenario.release - 1; major >= 10; --major) {
      add(fmt::format("driver.cuda{}", major), fmt::format("with a driver for CUDA {}.2", major),
          {"--set", fmt::format("cuda_driver_version={}020", major)});
    }
  }

  void add_older_rocm() {
    for (int major = rehearsal_.scenario.release - 1; major >= 5; --major) {
      plan_.trials.push_back({fmt::format("driver.rocm{}", major),
                              fmt::format("with ROCm {}", major),
                              {fmt::format("healthy-amd-rocm{}", major)}});
    }
  }

  /// Where a loader's list of sonames leads when its first choice is not installed.
  void add_other_toolkits() {
    if (!uses("libcudart") && !uses("libcublas") && !uses("libcublasLt") && !uses("libnvrtc")) {
      return;
    }
    for (const int major : {13, 12, 11}) {
      if (major != rehearsal_.scenario.release) {
        add(fmt::format("toolkit.cuda{}", major), fmt::format("with CUDA {}'s libraries", major),
            {"--set", fmt::format("release={}", major)});
      }
    }
  }

  void add_bad_files() {
    constexpr std::array<std::pair<Breakage, const char*>, 4> breakages{
        {{Breakage::empty, "is an empty file"},
         {Breakage::text, "is a text file"},
         {Breakage::foreign, "is a 32-bit library"},
         {Breakage::unrelated, "has none of its functions"}}};
    for (const std::string& library : rehearsal_.seen.linker.libraries) {
      add(fmt::format("file.{}.missing", library), fmt::format("when {} is missing", library),
          {"--without", library});
      for (const auto& [breakage, meaning] : breakages) {
        add(fmt::format("file.{}.{}", library, name_of(breakage)),
            fmt::format("when {} {}", library, meaning),
            {"--broken", fmt::format("{}:{}", library, name_of(breakage))});
      }
    }
  }

  void add_missing_symbols() {
    Words symbols;
    for (const auto& [name, times] : calls_) {
      symbols.push_back(name);
    }
    Words uncalled = rehearsal_.seen.linker.symbols;
    std::erase_if(uncalled, [&](const std::string& name) { return calls_.contains(name); });
    const std::size_t kept = std::min(uncalled.size(), max_uncalled_symbols);
    for (std::size_t i = 0; i < kept; ++i) {  // Evenly, from the first to the last.
      symbols.push_back(uncalled[i * (uncalled.size() - 1) / std::max<std::size_t>(kept - 1, 1)]);
    }
    plan_.symbols_left_out = uncalled.size() - kept;
    for (const std::string& name : symbols) {
      Trial& trial =
          add("missing." + name, fmt::format("when {} is missing", name), {"--without", name});
      if (const std::size_t suffix = name.rfind("_v"); suffix == name.size() - 3) {
        trial.fallback_call = name.substr(0, suffix);
      }
    }
  }

  void add_failing_calls() {
    for (const auto& [name, times] : calls_) {
      const Family& family = *family_of(name);
      const bool allocates = to_lower(name).find("alloc") != std::string::npos;
      const int status = allocates ? family.out_of_memory : family.failure;
      add("failing." + name, fmt::format("when {} returns {}", name, status),
          {"--fail", fmt::format("{}:{}", name, status)})
          .failing_call = name;
      if (times > 1) {
        add(fmt::format("failing.{}.last", name),
            fmt::format("when call {} of {} returns {}", times, name, status),
            {"--fail", fmt::format("{}:{}:{}", name, status, times)})
            .failing_call = name;
      }
    }
  }

  const Rehearsal& rehearsal_;
  std::map<std::string, int> calls_;
  FaultPlan plan_;
};

}  // namespace

FaultPlan plan_faults(const Rehearsal& rehearsal) {
  return Planner(rehearsal).plan();
}

}  // namespace gpuvet::sim
